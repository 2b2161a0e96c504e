// Gen writes the files that follow from the format's tables. Run it at the repository's root.
package main

import (
	"bytes"
	"embed"
	"fmt"
	"go/format"
	"log"
	"os"
	"strings"
	"text/template"

	"holdup/internal/format/spec"
)

//go:embed *.tmpl
var templates embed.FS

var outputs = map[string]string{
	"internal/format/types_gen.go": "types.go.tmpl",
	"probe/core/format_gen.h":      "format.h.tmpl",
	"probe/core/emit_gen.h":        "emit.h.tmpl",
	"docs/format.md":               "format.md.tmpl",
}

func main() {
	for path := range outputs {
		content, err := render(path)
		if err == nil {
			err = os.WriteFile(path, content, 0o644)
		}
		if err != nil {
			log.Fatalf("%s: %v", path, err)
		}
	}
}

// checkLifetimes keeps a new kind of event from being dropped in silence at the size limit.
func checkLifetimes() error {
	for _, event := range spec.Events[1:] {
		if !event.Definition && spec.Lifetimes[event.Name] == 0 {
			return fmt.Errorf("add the event %q to Lifetimes, in internal/format/spec/lifetimes.go", event.Name)
		}
	}
	return nil
}

func render(path string) ([]byte, error) {
	if err := checkLifetimes(); err != nil {
		return nil, err
	}
	name := outputs[path]
	parsed, err := template.New(name).Funcs(functions).ParseFS(templates, name)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if err := parsed.Execute(&out, tables); err != nil {
		return nil, err
	}
	if strings.HasSuffix(path, ".go") {
		return format.Source(out.Bytes())
	}
	return out.Bytes(), nil
}

var tables = map[string]any{
	"Events": spec.Events, "Waits": spec.Waits, "Records": spec.Records, "Signatures": spec.Signatures(),
	"Version": spec.Version, "RawMagic": spec.RawMagic, "PackedMagic": spec.PackedMagic,
	"ChunkMagic": spec.ChunkMagic, "ChunkAlign": spec.ChunkAlign, "MaxChunk": spec.MaxChunk, "MaxHeld": spec.MaxHeld,
	"AgainSlots": spec.AgainSlots, "ReasonBits": spec.ReasonBits, "RoomFile": spec.RoomFile, "PythonFrames": uint64(spec.PythonFrames),
	"PausedByProgram": spec.PausedByProgram, "PausedByUser": spec.PausedByUser, "PausedForRoom": spec.PausedForRoom,
	"ChannelTableStart": spec.ChannelTableStart, "ChannelTableSize": spec.ChannelTableSize, "StreamChannel": spec.StreamChannel,
	"PrivateChannel": spec.PrivateChannel, "PublicChannel": spec.PublicChannel, "SignalChannel": spec.SignalChannel, "LockChannel": spec.LockChannel,
	"RequestChannel": spec.RequestChannel,
	"RunningArgs":    spec.RunningArgs, "DeviceThread": spec.DeviceThread, "GPUConstants": gpuConstants,
	"RoleEvents": spec.RoleEvents, "RoleDefinitions": spec.RoleDefinitions, "RoleStatus": spec.RoleStatus,
}

var gpuConstants = []struct {
	Name  string
	Value any
}{
	{"GPU_LAUNCH", spec.GPULaunch}, {"GPU_LAUNCH_GRAPH", spec.GPULaunchGraph}, {"GPU_TRANSFER", spec.GPUTransfer},
	{"GPU_RECORD_EVENT", spec.GPURecordEvent}, {"GPU_STREAM_WAIT", spec.GPUStreamWait}, {"GPU_SYNCHRONIZE", spec.GPUSynchronize},
	{"GPU_MANAGE", spec.GPUManage}, {"GPU_CAPTURE", spec.GPUCapture},
	{"UNKNOWN_MEMORY", spec.UnknownMemory}, {"PAGEABLE_MEMORY", spec.PageableMemory}, {"PINNED_MEMORY", spec.PinnedMemory},
	{"DEVICE_MEMORY", spec.DeviceMemory}, {"MANAGED_MEMORY", spec.ManagedMemory},
	{"GPU_TIMED", spec.GPUTimed}, {"GPU_COUNTED", spec.GPUCounted}, {"GPU_UNRECORDED", spec.GPUUnrecorded}, {"GPU_FINISHED", spec.GPUFinished},
}

var functions = template.FuncMap{
	"upper": func(name string) string { return strings.ToUpper(strings.ReplaceAll(name, "-", "_")) },
	"camel": camel,
	"is":    func(arg spec.Arg, name string) bool { return typeNames[arg.Type] == name },
	"type":  func(arg spec.Arg) string { return typeNames[arg.Type] },
	"goField": func(field spec.Field) string {
		if field.Count > 0 {
			return fmt.Sprintf("[%d]uint%d", field.Count, field.Bits)
		}
		return fmt.Sprintf("uint%d", field.Bits)
	},
}

var typeNames = map[spec.Type]string{
	spec.Number: "number", spec.Address: "address", spec.Wait: "wait", spec.Text: "text", spec.Addresses: "addresses",
	spec.Float: "float", spec.Signed: "signed",
}

var initialisms = map[string]string{"io": "IO", "id": "ID", "pid": "PID", "tid": "TID", "cpu": "CPU", "cpus": "CPUs", "pc": "PC", "pcs": "PCs", "gil": "GIL", "gpu": "GPU", "uuid": "UUID"}

func camel(snake string) string {
	var name strings.Builder
	for word := range strings.SplitSeq(strings.ReplaceAll(snake, "-", "_"), "_") {
		if initialism, ok := initialisms[word]; ok {
			name.WriteString(initialism)
		} else {
			name.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	return name.String()
}

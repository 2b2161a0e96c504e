// Package tracetest writes text traces from short scripts, so that analyses are tested exactly and
// free of timing. Lengths are in milliseconds. A stack is written outermost first, as "main>solve>libc:rand".
// A Python frame is written with its file, as "/app/index.py:rebuild", and "(module)" stands for "<module>".
package tracetest

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// SourceFile has all functions, each on the line that is the length of its name.
const SourceFile = "/src/app.c"

// libraries are the prefixes that put a function in another module.
var libraries = map[string]string{"libc": "/lib/libc.so.6", "libgomp": "/lib/libgomp.so.1", "libz": "/lib/libz.so.1", "libjvm": "/lib/libjvm.so", "python": "/bin/python3"}

// TB is the part of a test that writing a trace needs.
type TB interface {
	Helper()
	Fatal(args ...any)
}

// Run is a trace being written.
type Run struct {
	Manifest  format.Manifest
	cores     int
	processes []*process
}

// New starts a run on a host with this many cores, and returns its main thread.
func New(cores int) (*Run, *Thread) {
	r := &Run{cores: cores, Manifest: format.Manifest{Command: []string{"./app"}, Host: "node", PID: 100}}
	return r, r.start(format.Process{PID: 100, Parent: 1, Command: "./app"}, 0)
}

// Write stores the trace in dir, and returns dir. The run ends with its last event.
func (r *Run) Write(t TB, dir string) string {
	t.Helper()
	manifest := r.Manifest
	for i, p := range r.processes {
		for _, thread := range p.threads {
			manifest.End = max(manifest.End, manifest.Start+int64(thread.now), 1)
		}
		name := fmt.Sprintf("node-%d-%d%s", p.PID, i, format.TextSuffix)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(p.text.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := manifest.Write(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

// WriteRanks stores the trace as a job with a recorder for each process, and returns their directories.
func (r *Run) WriteRanks(t TB, dir string) (dirs []string) {
	t.Helper()
	job := format.Manifest{Command: r.Manifest.Command, Job: "test", Size: len(r.processes)}
	if err := job.Write(dir); err != nil {
		t.Fatal(err)
	}
	for rank, p := range r.processes {
		own := Run{Manifest: job, processes: []*process{p}}
		own.Manifest.Rank, own.Manifest.Host = rank, p.Host
		own.Manifest.Start = p.skew
		dirs = append(dirs, format.RankDir(dir, job.Job, rank))
		if err := os.MkdirAll(dirs[rank], 0o700); err != nil {
			t.Fatal(err)
		}
		own.Write(t, dirs[rank])
	}
	return dirs
}

// Rename replaces a name or path in what has been scripted so far, by one that a script could not spell.
func (r *Run) Rename(old, name string) {
	for _, p := range r.processes {
		text := strings.ReplaceAll(p.text.String(), strconv.Quote(old), strconv.Quote(name))
		p.text.Reset()
		p.text.WriteString(text)
	}
}

// SetProgram says what the first process was started as, and which file that is.
func (r *Run) SetProgram(command, executable string) {
	p := r.processes[0]
	_, events, _ := strings.Cut(p.text.String(), "\n")
	p.Command, p.Executable = command, executable
	p.text.Reset()
	p.define(p.At(0))
	p.text.WriteString(events)
}

type process struct {
	format.Process
	run     *Run
	text    strings.Builder
	ids     map[string]uint64
	threads []*Thread
	// skew is what its clock reads at the start.
	skew int64
	// These count its devices, their streams, and its calls of their runtime.
	gpus, gpuStreams, gpuCalls uint64
	// reported is the time of that runtime's last record.
	reported uint64
}

func (r *Run) start(description format.Process, now uint64) *Thread {
	return r.newProcess(description, now).newThread("", now, 0)
}

func (r *Run) newProcess(description format.Process, now uint64) *process {
	mask := make([]byte, r.cores/8+1)
	for core := range r.cores {
		mask[core/8] |= 1 << (core % 8)
	}
	description.Host, description.Executable = cmp.Or(description.Host, "node"), description.Command
	description.CPUs = cmp.Or(description.CPUs, string(mask))
	p := &process{Process: description, run: r, ids: map[string]uint64{}}
	r.processes = append(r.processes, p)
	p.define(description.At(now))
	p.define(format.Named{}.At(0))
	return p
}

func (p *process) define(event *format.Event) { p.text.WriteString(event.Text(0) + "\n") }

// id numbers a name, and reports whether it is new.
func (p *process) id(name string) (uint64, bool) {
	if id, known := p.ids[name]; known {
		return id, false
	}
	p.ids[name] = uint64(len(p.ids) + 1)
	return p.ids[name], true
}

func (p *process) stack(stack string) uint64 {
	if stack == "" {
		return 0
	}
	callers, function := "", stack
	if at := strings.LastIndex(stack, ">"); at >= 0 {
		callers, function = stack[:at], stack[at+1:]
	}
	callersID := p.stack(callers)
	id, isNew := p.id("stack " + stack)
	if file, name, isPython := strings.Cut(function, ".py:"); isNew && isPython {
		p.define(format.Stack{ID: id, Callers: callersID, PCs: []uint64{spec.PythonFrames + id}}.At(0))
		p.define(format.PythonFrame{ID: id, Function: strings.Replace(name, "(module)", "<module>", 1), File: file + ".py", Line: uint64(len(name))}.At(0))
	} else if isNew {
		p.define(format.Stack{ID: id, Callers: callersID, PCs: []uint64{id}}.At(0))
		name := format.Symbol{PC: id, Function: function, File: SourceFile, Line: uint64(len(function))}
		if library, inLibrary, ok := strings.Cut(function, ":"); ok && libraries[library] != "" {
			p.define(format.Module{ID: id, Start: id, End: id + 1, Path: libraries[library]}.At(0))
			name = format.Symbol{Module: id, PC: id, Function: inLibrary}
		}
		p.define(name.At(0))
	}
	return id
}

// object defines a global. A name that starts with "heap" has none, and one with "shared" is in shared memory.
func (p *process) object(name string) uint64 {
	if name == "" {
		return 0
	}
	id, isNew := p.id("object " + name)
	if !isNew {
		return id
	}
	object := format.Object{ID: id, Address: id}
	if strings.HasPrefix(name, "shared") {
		object.Device, object.Inode, object.Offset = 1, 1, uint64(len(name))
	}
	if p.define(object.At(0)); !strings.HasPrefix(name, "heap") {
		p.define(format.Variable{Object: id, Name: name}.At(0))
	}
	return id
}

package profile

import (
	"slices"
	"strings"

	pprof "github.com/google/pprof/profile"

	"holdup/internal/export"
	"holdup/internal/model"
)

// Pprof has a sample type for each measure, and the kind of wait as a label.
var Pprof = export.Format{Name: "pprof", Extensions: []string{".pprof", ".pb.gz", ".prof"}, IsBinary: true, Parts: measureNames(), Write: writePprof}

type builder struct {
	*pprof.Profile
	locations map[model.Frame]*pprof.Location
	functions map[model.Frame]*pprof.Function // without lines
	mappings  map[string]*pprof.Mapping
}

func writePprof(job *export.Job) error {
	chosen := measuresOf(job)
	b := builder{
		&pprof.Profile{DefaultSampleType: chosen[0].name, DurationNanos: int64(job.Within.Length()), Comments: []string{export.Plain(strings.Join(job.Index.Command, " "))}},
		map[model.Frame]*pprof.Location{}, map[model.Frame]*pprof.Function{}, map[string]*pprof.Mapping{},
	}
	if len(job.Threads) > 0 {
		b.mapping(export.Plain(job.Threads[0].Process.Name())) // pprof takes the first for the program.
	}
	for _, m := range chosen {
		b.SampleType = append(b.SampleType, &pprof.ValueType{Type: m.name, Unit: "nanoseconds"})
	}
	for _, sum := range job.ByStack() {
		sample := &pprof.Sample{Label: map[string][]string{"kind": {sum.Kind.String()}}}
		for _, m := range chosen {
			sample.Value = append(sample.Value, m.nanos(&sum))
		}
		if slices.Max(sample.Value) == 0 {
			continue
		}
		for _, frame := range framesOf(job.Index.Stacks, sum.Stack) {
			sample.Location = append(sample.Location, b.location(frame))
		}
		b.Sample = append(b.Sample, sample)
	}
	return b.Write(job.Out)
}

func (b *builder) location(frame model.Frame) *pprof.Location {
	if b.locations[frame] == nil {
		line := pprof.Line{Function: b.function(frame), Line: int64(frame.Line)}
		b.locations[frame] = &pprof.Location{ID: uint64(len(b.Location) + 1), Mapping: b.mapping(frame.Module), Line: []pprof.Line{line}}
		b.Location = append(b.Location, b.locations[frame])
	}
	return b.locations[frame]
}

// function gives no system name, or else pprof would demangle the name once more, and cut off its brackets.
func (b *builder) function(frame model.Frame) *pprof.Function {
	frame.Line = 0
	if b.functions[frame] == nil {
		b.functions[frame] = &pprof.Function{ID: uint64(len(b.Function) + 1), Name: frame.Function, Filename: frame.File}
		b.Function = append(b.Function, b.functions[frame])
	}
	return b.functions[frame]
}

// mapping says that all is named already, so that pprof looks for no binary.
func (b *builder) mapping(module string) *pprof.Mapping {
	if b.mappings[module] == nil {
		b.mappings[module] = &pprof.Mapping{
			ID: uint64(len(b.Mapping) + 1), File: module, HasFunctions: true, HasFilenames: true, HasLineNumbers: true, HasInlineFrames: true,
		}
		b.Mapping = append(b.Mapping, b.mappings[module])
	}
	return b.mappings[module]
}

// Package profile exports time by stack, as a pprof profile or as folded stacks.
package profile

import (
	"math"
	"slices"
	"strings"

	"holdup/internal/analysis/bystack"
	"holdup/internal/export"
	"holdup/internal/model"
)

type measure struct {
	name    string
	seconds func(*bystack.Sum) float64
}

var measures = []measure{
	{"lost", func(s *bystack.Sum) float64 { return s.Lost }},
	{"blame", func(s *bystack.Sum) float64 { return s.Caused }},
	{"wait", func(s *bystack.Sum) float64 { return s.Waited }},
	{"cpu", func(s *bystack.Sum) float64 { return s.CPU }},
	{"gpu", func(s *bystack.Sum) float64 { return s.GPU }},
	{"gpu-idle", func(s *bystack.Sum) float64 { return s.GPUIdle }},
}

func measureNames() (names []string) {
	for _, m := range measures {
		names = append(names, m.name)
	}
	return names
}

// measuresOf returns the one that was asked for, or else all that the job can have.
func measuresOf(job *export.Job) []measure {
	hasGPU := slices.ContainsFunc(job.Threads, (*model.Thread).IsStream)
	return slices.DeleteFunc(slices.Clone(measures), func(m measure) bool {
		if job.Only != "" {
			return m.name != job.Only
		}
		return !hasGPU && strings.HasPrefix(m.name, "gpu")
	})
}

func (m measure) nanos(sum *bystack.Sum) int64 { return int64(math.Round(m.seconds(sum) * 1e9)) }

// framesOf lists a stack's frames, innermost first, in valid UTF-8. There is at least one.
func framesOf(stacks *model.Stacks, stack model.StackID) (frames []model.Frame) {
	for frame := range stacks.Frames(stack) {
		frames = append(frames, model.Frame{Function: export.Plain(frame.Function), File: export.Plain(frame.File), Module: export.Plain(frame.Module), Line: frame.Line})
	}
	if frames == nil {
		return []model.Frame{{Function: model.Unknown}}
	}
	return frames
}

// Package overview analyses the whole run once, for both the first report and the strip of cores over time.
package overview

import (
	"context"
	"encoding/gob"
	"encoding/json"
	"io"
	"os"

	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/view/session"
)

type analysis struct {
	Report []byte
	Cores  Cores
}

// Report returns the JSON of the whole run's report.
func Report(ctx context.Context, s *session.Session) (json.RawMessage, error) {
	a, err := load(ctx, s)
	return a.Report, err
}

// Blamed is the part of that report which ranks the code.
type Blamed struct {
	Lost   float64        `json:"lost_seconds"`
	Cores  float64        `json:"cores"`
	Rows   []report.Blame `json:"blame"`
	Causes []report.Cause `json:"causes"`
}

// Blame returns the whole run's blame.
func Blame(ctx context.Context, s *session.Session) (blamed Blamed, err error) {
	encoded, err := Report(ctx, s)
	if err == nil {
		err = json.Unmarshal(encoded, &blamed)
	}
	return blamed, err
}

// CoresOf returns how the cores were used over time.
func CoresOf(ctx context.Context, s *session.Session) (*Cores, error) {
	a, err := load(ctx, s)
	return &a.Cores, err
}

// Counted is the part of a run that the page opens on: that which has events, and in which time can be lost. It is the
// whole run if there is no such part, as when ranks never all got past their start.
func Counted(ix *index.Index) model.Interval {
	run := model.Interval{End: ix.Length}
	counted := ix.Session().Within(run)
	counted.Begin = max(counted.Begin, Cut(ix))
	if counted.End > counted.Begin {
		return counted
	}
	return run
}

// Cut is the time before which only totals are left.
func Cut(ix *index.Index) (cut model.Nanos) {
	for _, p := range ix.Processes {
		cut = max(cut, p.Recording.Cut)
	}
	return cut
}

func load(ctx context.Context, s *session.Session) (a analysis, err error) {
	content, err := s.File(ctx, "whole", func(ctx context.Context, file *os.File) error {
		return s.Analyze(ctx, func(ix *index.Index) error { return analyze(ix, s, file) })
	})
	if err != nil {
		return a, err
	}
	err = gob.NewDecoder(content).Decode(&a)
	return a, err
}

func analyze(ix *index.Index, s *session.Session, out io.Writer) error {
	sums := newSums(ix.Length)
	r, err := build.FromIndex(ix, build.Options{Cores: s.Cores, Progress: s.Progress, Exact: true, Observe: sums.observe})
	if err != nil {
		return err
	}
	sums.add(step{model.Interval{End: model.Nanos(max(r.Folded, r.Dropped) * float64(model.Second))}, &sums.unrecorded, r.Cores})
	a := analysis{Cores: sums.cores()}
	if a.Report, err = json.Marshal(r); err == nil {
		err = gob.NewEncoder(out).Encode(&a)
	}
	return err
}

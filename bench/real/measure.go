package main

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"holdup/internal/format"
	"holdup/internal/report"
	"holdup/internal/whatif"
)

// result is what was found of one program. Times are seconds. Those of runs are the fastest of the rounds, because whatever
// disturbs a run makes it longer.
type result struct {
	program
	slow, fixed, traced float64
	// own is the report on the fastest recording, and wide the one that a host of 64 cores would give.
	own, wide  report.Report
	reportTime float64
	// logged is the share of its time that the program itself says it waited in that recording, or 0.
	logged float64
	// answer is whatif's, if the program has a change.
	answer *whatif.Answer
}

func (b bench) measure(ctx context.Context, p program) (*result, error) {
	if err := os.Mkdir(b.dirOf(p), 0o700); err != nil {
		return nil, err
	}
	if err := b.script(ctx, p, "prepare", ""); err != nil {
		return nil, err
	}
	r := &result{program: p}
	trace, err := b.time(ctx, r)
	if err != nil {
		return nil, err
	}
	start := time.Now()
	if err := b.ask(ctx, &r.own, "report", trace); err != nil {
		return nil, err
	}
	r.reportTime = time.Since(start).Seconds()
	if p.change != "" {
		if err := b.ask(ctx, &r.answer, append([]string{"whatif", trace}, strings.Fields(p.change)...)...); err != nil {
			return nil, err
		}
	}
	wide := filepath.Join(b.dirOf(p), "wide.trace")
	if err := b.widen(ctx, trace, wide); err != nil {
		return nil, err
	}
	return r, b.ask(ctx, &r.wide, "report", wide)
}

// time runs the program traced, as it is and fixed, by turns. It returns the fastest recording.
func (b bench) time(ctx context.Context, r *result) (fastest string, err error) {
	r.slow, r.fixed, r.traced = math.Inf(1), math.Inf(1), math.Inf(1)
	improves := func(best *float64, form, trace string) bool {
		if err != nil {
			return false
		}
		var seconds float64
		seconds, err = b.secondsOf(ctx, r.program, form, trace)
		*best = min(*best, seconds)
		return *best == seconds
	}
	for round := range b.rounds {
		if trace := filepath.Join(b.dirOf(r.program), strconv.Itoa(round)+".trace"); improves(&r.traced, "slow", trace) {
			fastest = trace
			r.logged, _ = b.numberIn(r.program, "logged") // Few programs say it.
		}
		if improves(&r.slow, "slow", ""); r.cause != "" {
			improves(&r.fixed, "fixed", "")
		}
	}
	return fastest, err
}

// ask decodes the JSON of a holdup command.
func (b bench) ask(ctx context.Context, answer any, words ...string) error {
	printed, err := output(ctx, b.dir, nil, append(append([]string{b.holdup}, words...), "--json")...)
	if err != nil {
		return err
	}
	return json.Unmarshal(printed, answer)
}

var affinityMask = regexp.MustCompile(`cpus="(?:[^"\\]|\\.)*"`)

// widen copies a trace as text, with 64 cores in each affinity mask. The copy is true of such a host as far as no more threads
// wanted to run than this one has cores.
func (b bench) widen(ctx context.Context, trace, wide string) error {
	manifest, err := format.ReadManifest(trace)
	if err != nil {
		return err
	}
	if err := os.Mkdir(wide, 0o700); err != nil {
		return err
	}
	streams, err := filepath.Glob(filepath.Join(trace, "*"+format.PackedSuffix))
	if err != nil {
		return err
	}
	for _, stream := range streams {
		text, err := output(ctx, b.dir, nil, b.holdup, "dump", "--raw", stream)
		if err != nil {
			return err
		}
		text = affinityMask.ReplaceAllLiteral(text, []byte(`cpus="`+strings.Repeat(`\xff`, 8)+`"`))
		name := strings.TrimSuffix(filepath.Base(stream), format.PackedSuffix) + format.TextSuffix
		if err := os.WriteFile(filepath.Join(wide, name), text, 0o600); err != nil {
			return err
		}
	}
	return manifest.Write(wide)
}

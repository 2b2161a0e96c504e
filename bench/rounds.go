package main

import (
	"context"
	"fmt"
	"slices"
)

// take runs a measure's rounds. A peer that fails once is left out of all of them.
func (r *rig) take(ctx context.Context, m measure) (result, error) {
	if m.setUp != nil {
		if err := m.setUp(ctx, r); err != nil {
			return result{}, err
		}
	}
	tracers := []tracer{untraced(), holdup(r.holdup, m.flags...)}
	if r.peers {
		tracers = append(tracers, m.peers...)
	}
	rounds := r.runs * (1 + m.extraRounds)
	if m.mostRounds > 0 {
		rounds = min(rounds, m.mostRounds)
	}
	return interleave(m, tracers, rounds, func(t tracer) (run, error) { return r.runOnce(ctx, m, t) })
}

// interleave runs a warm-up, which also builds the probe, and then so many rounds. Each round starts with
// the next tracer, so that none always goes first.
func interleave(m measure, tracers []tracer, rounds int, runOnce func(tracer) (run, error)) (result, error) {
	taken := result{measure: m}
	var leftOut []string
	for i := range 1 + rounds {
		this := round{}
		first := i % len(tracers)
		for _, t := range slices.Concat(tracers[first:], tracers[:first]) {
			if slices.Contains(leftOut, t.name) {
				continue
			}
			done, err := runOnce(t)
			switch {
			case err == nil:
				this[t.name] = done
			case t.isPeer():
				leftOut = append(leftOut, t.name)
				taken.notes = append(taken.notes, fmt.Sprintf("%s is left out: %v.", t.name, err))
			default:
				return result{}, fmt.Errorf("%s: %w", t.name, err)
			}
		}
		if i > 0 {
			taken.rounds = append(taken.rounds, this)
		}
	}
	for _, each := range taken.rounds {
		for _, name := range leftOut {
			delete(each, name)
		}
	}
	return taken, nil
}

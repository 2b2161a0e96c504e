package main

import (
	"context"
	"regexp"
	"time"

	"holdup/internal/format"
)

// measure is a workload, and the rows of the table that come from running it.
type measure struct {
	name string
	// setUp readies the workload. Nil if there is nothing to do.
	setUp func(context.Context, *rig) error
	// launcher goes before the tracer.
	launcher []string
	// command runs size units of work, in the rig's directory.
	command func(size int) []string
	// flags go to holdup record.
	flags []string
	// size is the units of work. Peers do peerSize instead, if it is set, which bounds their traces.
	size, peerSize int
	// callsPerUnit is how many calls of a unit a peer must record, or 0 if that is unknown.
	callsPerUnit int
	// leastEvents is how many events of a unit holdup must record, by kind.
	leastEvents map[format.Kind]int
	// prints captures the total that the program measures of itself. If nil, its output is discarded.
	prints *regexp.Regexp
	// answers matches the part of that output which tracing must not change. It may be nil.
	answers *regexp.Regexp
	// extraRounds multiplies the rounds of a workload too short to time well.
	extraRounds int
	// mostRounds bounds those of a long one, if it is set.
	mostRounds int
	// reports has each tracer report on its trace too.
	reports bool
	peers   []tracer
	rows    []row
}

// run is one execution of a workload.
type run struct {
	size       int
	wall       time.Duration
	ended      time.Time
	output     string
	printed    float64
	answer     string
	traceBytes int64
	// events is nil unless holdup wrote the trace.
	events *census
	report *reported
}

// round holds one run of each tracer, by its name.
type round map[string]run

// result is a measure with its rounds. A peer that was left out is in none of them, and has a note.
type result struct {
	measure
	rounds []round
	notes  []string
}

// row is one line of the table: a figure of each run, compared within its round.
type row struct {
	label   string
	figure  figure
	compare comparison
	// holdupOnly leaves out the peers, where their value would mean nothing.
	holdupOnly bool
	// target is nil for a row that only informs.
	target *target
}

// target is the most that holdup's median may be, or the least.
type target struct {
	limit   float64
	text    string
	isLeast bool
}

func atMost(limit float64) *target { return &target{limit: limit, text: number(limit)} }

func atLeast(limit float64) *target { return &target{limit: limit, text: number(limit), isLeast: true} }

func (t *target) String() string {
	if t.isLeast {
		return "≥ " + t.text
	}
	return "≤ " + t.text
}

func (t *target) isMetBy(value float64) bool {
	return value == t.limit || (value > t.limit) == t.isLeast
}

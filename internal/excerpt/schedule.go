// Package excerpt keeps short windows of whole events from the part of a run that is folded into totals.
//
// A rank that has a recorder of its own is folded without the other ranks, so its totals cannot say whom it
// waited for. Excerpts that cover the same time on every rank can. The recorders do not talk to each other.
// Instead each counts time from its rank's return from MPI_Init, which is nearly the same moment on all hosts
// whatever their clocks say, and follows the same schedule from there.
//
// An excerpt is a packed stream with the states that were open at its start, the events from then until its
// bytes were used up, and the definitions and names that those need. Nothing in it is counted: it only says in
// which proportions to divide a total.
package excerpt

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"holdup/internal/format"
)

// Most is how many starts a schedule has at most.
const Most = 32

// Schedule returns the starts of the excerpts for a run of some length, in order. There are at most count of
// them, and about half as many at the least.
//
// It cuts the run into equal periods, and picks a pseudo-random start in each, so that no rhythm of the program
// keeps in step with them. When the run has grown so that the periods double, each takes the start of one of its
// halves. So a schedule has no starts in the past that an earlier one lacked, and a recorder that has folded
// less than another has all the starts that both have passed.
func Schedule(length time.Duration, count int) (starts []time.Duration) {
	level := 0
	for time.Duration(count)*(time.Millisecond<<level) < length {
		level++
	}
	for period := range uint64(count) {
		if start := startIn(level, period); start < length {
			starts = append(starts, start)
		}
	}
	return starts
}

// startIn returns the start within a period of 2^level milliseconds, which are numbered from 0.
func startIn(level int, period uint64) time.Duration {
	for ; level > 0; level-- {
		half := rand.NewPCG(uint64(level), period).Uint64() & 1
		period = 2*period + half
	}
	return time.Duration(period) * time.Millisecond
}

// List returns the paths of the excerpts in a recorder's directory, by their starts.
func List(dir string) map[time.Duration][]string {
	paths := map[time.Duration][]string{}
	entries, _ := os.ReadDir(dir) // without the directory, there are none
	for _, entry := range entries {
		if start, ok := format.ExcerptStart(entry.Name()); ok {
			paths[start] = append(paths[start], filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

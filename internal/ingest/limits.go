package ingest

import "fmt"

// A real program can exceed these limits, so a stream that does is still read, with a warning.
const (
	// MaxDepth bounds a stack's frames, inlined ones included.
	MaxDepth = 4096
	// MaxRegionNames bounds a process's named regions, and maxNameBytes the size of their names.
	MaxRegionNames = 100_000
	maxNameBytes   = 16 << 20
	// maxNesting bounds a thread's open waits, its open teams, and the visits of each of its region stacks.
	maxNesting = 1 << 16
	// maxTracks bounds a thread's tracks, as the probe does.
	maxTracks = 4096
	// maxRanges bounds a process's starts and stops of ranges that lack their other edge at one time.
	maxRanges = 1 << 18
	// maxScopes bounds a process's scopes, and likewise its scoped stacks.
	maxScopes = 200_000
	// maxScopeDepth is how many visits of a region stack count in a scope, besides the innermost.
	maxScopeDepth = 1024
	// maxTeamChanges bounds the changes of teams and of their masters' scopes that are kept for a process.
	maxTeamChanges = 1 << 20
	// maxNotes bounds a process's labels and the like.
	maxNotes = 1 << 20
)

// limitSet is a set of limits that a stream has exceeded.
type limitSet uint8

const (
	depthLimit limitSet = 1 << iota
	nestingLimit
	notesLimit
)

func (r *reader) warnOfLimits() {
	warn := func(limit limitSet, warning string, most int) {
		if r.exceeded&limit != 0 {
			r.Warnings = append(r.Warnings, fmt.Sprintf(warning, most))
		}
	}
	warn(depthLimit, "a stack has over %d frames, and its outer ones are left out", MaxDepth)
	warn(nestingLimit, "a thread is in over %d waits or teams at once, and the inner ones are left out", maxNesting)
	warn(notesLimit, "it has over %d labels and counts, and the later ones are left out; label each thing once", maxNotes)
}

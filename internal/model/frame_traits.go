package model

import (
	"sync"
	"sync/atomic"

	"holdup/internal/symbol"
)

// traits classify a frame by its names.
type traits struct {
	system   bool // it is in libc, a runtime or a standard library
	lock     bool // it takes a lock
	libcLock bool // it contends for one of libc's private locks
}

// Matching a frame's names takes microseconds, and every rank has the same frames, so the results are cached.
var (
	knownTraits sync.Map // by Frame, without its line
	traitCount  atomic.Int32
)

const mostKnownTraits = 1 << 14

func traitsOf(frame Frame) traits {
	frame.Line = 0
	if known, found := knownTraits.Load(frame); found {
		return known.(traits)
	}
	t := traits{symbol.IsSystem(frame.Module, frame.Function, frame.File), symbol.IsLock(frame.Function), symbol.IsLibcLock(frame.Function)}
	if traitCount.Load() < mostKnownTraits {
		traitCount.Add(1)
		knownTraits.Store(frame, t)
	}
	return t
}

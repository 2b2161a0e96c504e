package model

import (
	"math"
	"sync"
	"sync/atomic"

	"holdup/internal/symbol"
)

// traits classify a frame by its names.
type traits struct {
	system bool // it is in libc, a runtime or a standard library
	lock   bool // it takes a lock
	// launchStub marks nvcc's code for launching a kernel.
	launchStub bool
	libcLock   bool // it contends for one of libc's private locks
	// standing says how well it stands for a stack: 0 for native system code, then other native code, and above that
	// Python code by its origin.
	standing uint8
	imports  bool // it is where Python starts to import a module
	wait     pythonWait
}

const nativeStanding = 1

func nativeTraits(frame Frame) traits {
	if frame.Module == DeviceModule {
		return traits{standing: math.MaxUint8}
	}
	t := traits{system: symbol.IsSystem(frame.Module, frame.Function, frame.File), lock: symbol.IsLock(frame.Function), libcLock: symbol.IsLibcLock(frame.Function)}
	t.launchStub = symbol.IsLaunchStub(frame.Function)
	if !t.system {
		t.standing = nativeStanding
	}
	if symbol.StartsOrEndsPython(frame.Function) {
		t.standing++ // It says more than the interpreter's functions inside it.
	}
	return t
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
	judge := nativeTraits
	if frame.Python {
		judge = pythonTraits
	}
	t := judge(frame)
	if traitCount.Load() < mostKnownTraits {
		traitCount.Add(1)
		knownTraits.Store(frame, t)
	}
	return t
}

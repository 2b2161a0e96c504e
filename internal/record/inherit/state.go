// Package inherit starts a program in the state that holdup itself was started in, as env does.
//
// Go's runtime replaces ignored signals with its own handlers, unblocks some, opens /dev/null on closed standard
// descriptors and raises the limit on open files. It offers no way to learn what was there before, and package os
// no way to give it to a child. So the state is read before the runtime starts, and restored between fork and exec.
package inherit

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	lastSignal = 64
	sigIgn     = 1
)

// signalSet has bit n-1 for signal n, as the kernel's sets do.
type signalSet uint64

const signalSetSize = unsafe.Sizeof(signalSet(0))

// action is the kernel's struct sigaction.
type action struct {
	handler, flags, restorer uintptr
	mask                     signalSet
}

// original is the state of this process at its exec.
var original struct {
	captured         bool
	ignored, blocked signalSet
	closed           [3]bool
	openFiles        syscall.Rlimit
}

// If a release of Go does not call early.s, the state that the runtime has left is the nearest to the original.
func init() {
	if !original.captured {
		capture()
	}
}

// Ignored reports whether holdup was started with the signal ignored.
func Ignored(signal syscall.Signal) bool { return original.ignored>>(signal-1)&1 != 0 }

// capture fills in original. It is called from early.s, before there is a heap or a goroutine.
//
//go:nosplit
//go:norace
//go:nocheckptr
func capture() {
	original.captured = true
	for signal := uintptr(1); signal <= lastSignal; signal++ {
		var current action
		_, _, _ = syscall.RawSyscall6(unix.SYS_RT_SIGACTION, signal, 0, uintptr(unsafe.Pointer(&current)), signalSetSize, 0, 0)
		if current.handler == sigIgn {
			original.ignored |= 1 << (signal - 1)
		}
	}
	_, _, _ = syscall.RawSyscall6(unix.SYS_RT_SIGPROCMASK, unix.SIG_BLOCK, 0, uintptr(unsafe.Pointer(&original.blocked)), signalSetSize, 0, 0)
	for fd := range original.closed {
		_, _, errno := syscall.RawSyscall6(unix.SYS_FCNTL, uintptr(fd), unix.F_GETFD, 0, 0, 0, 0)
		original.closed[fd] = errno == syscall.EBADF
	}
	_, _, _ = syscall.RawSyscall6(unix.SYS_PRLIMIT64, 0, unix.RLIMIT_NOFILE, 0, uintptr(unsafe.Pointer(&original.openFiles)), 0, 0)
}

package inherit

import (
	"os"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

var ignoring, byDefault = action{handler: sigIgn}, action{}

// Start runs a program with holdup's original signals, descriptors and limits. If the exec fails, the error is its errno.
func Start(path string, command, environment []string) (*os.Process, error) {
	file, err := syscall.BytePtrFromString(path)
	if err != nil {
		return nil, err
	}
	arguments, err := syscall.SlicePtrFromStrings(command)
	if err != nil {
		return nil, err
	}
	variables, err := syscall.SlicePtrFromStrings(environment)
	if err != nil {
		return nil, err
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	address := func(pointer unsafe.Pointer) uintptr {
		pinner.Pin(pointer)
		return uintptr(pointer)
	}
	exec := Call{unix.SYS_EXECVE, [6]uintptr{address(unsafe.Pointer(file)), address(unsafe.Pointer(&arguments[0])), address(unsafe.Pointer(&variables[0]))}}
	program, err := runChild(append(restoringCalls(), exec))
	if err != nil {
		return nil, err
	}
	if program.errno != 0 {
		_, _ = program.reap()
		return nil, program.errno
	}
	return os.FindProcess(program.pid)
}

func restoringCalls() (calls []Call) {
	for signal := syscall.Signal(1); signal <= lastSignal; signal++ {
		wanted := &byDefault
		if Ignored(signal) {
			wanted = &ignoring
		}
		calls = append(calls, Call{unix.SYS_RT_SIGACTION, [6]uintptr{uintptr(signal), uintptr(unsafe.Pointer(wanted)), 0, signalSetSize}})
	}
	for fd, closed := range original.closed {
		if closed {
			calls = append(calls, Call{unix.SYS_CLOSE, [6]uintptr{uintptr(fd)}})
		}
	}
	return append(calls,
		Call{unix.SYS_PRLIMIT64, [6]uintptr{0, unix.RLIMIT_NOFILE, uintptr(unsafe.Pointer(&original.openFiles))}},
		Call{unix.SYS_RT_SIGPROCMASK, [6]uintptr{unix.SIG_SETMASK, uintptr(unsafe.Pointer(&original.blocked)), 0, signalSetSize}})
}

package inherit

import (
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Call is a system call with its arguments.
type Call struct {
	Number uintptr
	Args   [6]uintptr
}

// progress is how far a child has come. It lies in memory that the child shares with its parent.
type progress struct {
	call  int
	errno syscall.Errno
}

// child is a process that makes a list of system calls and then exits, unless one of them replaces or kills it.
// A forked copy of a Go program can do no more than that.
type child struct {
	pid int
	// progress has the last call that was begun, and the error of the last that returned.
	progress
}

// runChild returns when the child has ended or has become another program. The caller must reap it.
func runChild(calls []Call) (child, error) {
	shared, err := unix.Mmap(-1, 0, int(unsafe.Sizeof(progress{})), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED|unix.MAP_ANONYMOUS)
	if err != nil {
		return child{}, err
	}
	defer func() { _ = unix.Munmap(shared) }()
	reached := (*progress)(unsafe.Pointer(&shared[0]))

	// No handler of the runtime's may run in the child.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var mask unix.Sigset_t
	if err := unix.PthreadSigmask(unix.SIG_SETMASK, &unix.Sigset_t{Val: [16]uint64{^uint64(0)}}, &mask); err != nil {
		return child{}, err
	}
	defer func() { _ = unix.PthreadSigmask(unix.SIG_SETMASK, &mask, nil) }()

	pid, errno := fork(calls, reached)
	if errno != 0 {
		return child{}, errno
	}
	return child{int(pid), *reached}, nil
}

// fork must not enter the runtime, whose other threads the child lacks. CLONE_VFORK alone shares no memory, and
// makes the parent wait.
//
//go:nosplit
//go:norace
func fork(calls []Call, reached *progress) (uintptr, syscall.Errno) {
	pid, _, errno := syscall.RawSyscall6(unix.SYS_CLONE, unix.CLONE_VFORK|uintptr(syscall.SIGCHLD), 0, 0, 0, 0, 0)
	if errno != 0 || pid != 0 {
		return pid, errno
	}
	for i := range calls {
		args := &calls[i].Args
		reached.call, reached.errno = i, 0
		_, _, reached.errno = syscall.RawSyscall6(calls[i].Number, args[0], args[1], args[2], args[3], args[4], args[5])
	}
	for {
		_, _, _ = syscall.RawSyscall6(unix.SYS_EXIT_GROUP, 0, 0, 0, 0, 0, 0)
	}
}

func (c child) reap() (status syscall.WaitStatus, err error) {
	for {
		if _, err = syscall.Wait4(c.pid, &status, 0, nil); err != syscall.EINTR {
			return status, err
		}
	}
}

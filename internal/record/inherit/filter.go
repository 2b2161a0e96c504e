package inherit

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// FirstFatal returns the index of the first call for which an inherited seccomp filter would kill a program, or -1.
// A filter cannot be read, so a child tries the calls out. Their arguments must make them harmless.
func FirstFatal(calls []Call) int {
	// Asking by prctl could itself be fatal.
	if status, _ := os.ReadFile("/proc/self/status"); strings.Contains(string(status), "\nSeccomp:\t0\n") {
		return -1
	}
	// The kernel dumps no core at a limit of one byte, not even into a pipe.
	prologue := []Call{{unix.SYS_PRLIMIT64, [6]uintptr{0, unix.RLIMIT_CORE, uintptr(unsafe.Pointer(&noCore))}}}
	trial, err := runChild(slices.Concat(prologue, calls))
	if err != nil {
		return -1 // The launch will fail as well, and say why.
	}
	if status, _ := trial.reap(); status.Signal() != syscall.SIGSYS {
		return -1
	}
	return trial.call - len(prologue)
}

var noCore = syscall.Rlimit{Cur: 1, Max: 1}

package model

import (
	"fmt"
	"maps"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// noteLosses says what the trace is known to lack.
func (t *Trace) noteLosses(f *family) {
	if t.Signal != 0 {
		t.Miss(fmt.Sprintf("the program was cut short by %s; the trace holds everything until then",
			unix.SignalName(syscall.Signal(t.Signal))))
	}
	stopped := map[string]bool{}
	for _, r := range f.readers {
		p := r.process
		if r.problem != "" {
			t.Miss(r.problem)
		}
		for _, child := range r.killed {
			t.noteCrash(f.images[processKey{p.Host, int(child.PID)}], syscall.Signal(child.Signal))
		}
		if stop := p.stream.stop; stop != nil {
			if what := p.Name() + " " + stopReason(syscall.Errno(stop.Stop().Code)); !stopped[what] {
				stopped[what] = true
				t.Miss(fmt.Sprintf("recording stopped after %.2f s: %s", p.End.Seconds(), what))
			}
		}
		if slices.ContainsFunc(p.Threads, func(thread *Thread) bool { return thread.Unsampled > 10*longestTick }) {
			t.Miss(p.Name() + " had a thread that ran without being sampled, as when a program blocks signals without libc")
		}
	}
	for _, path := range slices.Sorted(maps.Keys(f.untraced)) {
		t.Miss(fmt.Sprintf("%s ran untraced (%s): it is static, setuid or for another system, or could not write to the trace; "+
			"if it is static, put `holdup link --` before the command that links it", path, times(f.untraced[path])))
	}
	if f.untracedForks > 0 {
		t.Miss(fmt.Sprintf("a forked child left no trace (%s): it was killed at once, or could not write to the trace's directory",
			times(f.untracedForks)))
	}
	if len(t.Threads) == 0 && len(t.Missing) == 0 {
		t.Miss("no process was recorded")
	}
}

// noteCrash passes over the signals that programs end their children with in the usual course.
func (t *Trace) noteCrash(images []*reader, signal syscall.Signal) {
	crashes := []syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGABRT, syscall.SIGILL, syscall.SIGFPE, syscall.SIGSYS, syscall.SIGKILL}
	if len(images) > 0 && slices.Contains(crashes, signal) {
		t.Miss(fmt.Sprintf("a child, %s, was cut short by %s; the trace holds everything until then",
			images[len(images)-1].process.Name(), unix.SignalName(signal)))
	}
}

func times(count int) string {
	if count == 1 {
		return "once"
	}
	return fmt.Sprintf("%d times", count)
}

func stopReason(code syscall.Errno) string {
	switch code {
	case syscall.ENOSPC, syscall.EDQUOT:
		return "found the disk or its quota full; free some space, or record elsewhere with -o"
	case syscall.EFBIG:
		return "reached its limit on file size; raise `ulimit -f`"
	case syscall.ENOMEM:
		return "had no memory to spare; raise `ulimit -v`"
	case syscall.EPERM:
		return "entered a seccomp sandbox, where tracing could get it killed; turn its sandbox off to trace the rest"
	case syscall.EINTR:
		return "jumped out of a signal handler while the probe was writing an event"
	case syscall.ENOTSUP:
		return "started a thread with clone, behind libc's back, which cannot be traced safely"
	}
	return fmt.Sprintf("could not grow its stream (%v); keep the trace's directory in place and writable", code)
}

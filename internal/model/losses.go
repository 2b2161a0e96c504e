package model

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"holdup/internal/human"
)

// noteLosses says what the trace is known to lack.
func (t *Trace) noteLosses(f *family) {
	if t.Signal != 0 {
		t.Warn("the program " + cutShortBy(syscall.Signal(t.Signal)))
	}
	t.noteUnfinalized()
	known := len(t.Warnings)
	launchers, stopped := map[*Process]bool{}, map[string]bool{}
	for _, p := range t.Launchers {
		launchers[p] = true
	}
	for _, p := range f.all {
		d := p.digest
		if d.Damage != "" {
			t.Warn(fmt.Sprintf("%s is damaged, and only its sound parts are used: %s", filepath.Base(p.Stream), d.Damage))
		}
		if p.PID == p.recorder.PID && d.ExitedBy == 0 {
			p.Signal = syscall.Signal(p.recorder.Signal)
		}
		for _, child := range d.Killed {
			if images := f.images[p.TableKey(int(child.PID))]; len(images) > 0 && !launchers[images[len(images)-1]] {
				t.noteCrash(images[len(images)-1], syscall.Signal(child.Signal))
			}
		}
		if launchers[p] {
			continue
		}
		for _, complaint := range d.Complaints {
			t.Warn(p.Name() + ": " + complaint)
		}
		if what := p.Name() + " " + stopReason(syscall.Errno(d.StopCode)); d.StopCode != 0 && !stopped[what] {
			stopped[what] = true
			t.Warn(fmt.Sprintf("recording stopped after %.2f s: %s", p.End.Seconds(), what))
		}
		if slices.ContainsFunc(p.Threads, func(thread *Thread) bool { return thread.Unsampled > 10*longestTick }) {
			t.Warn(p.Name() + " had a thread that ran without being sampled, as when a program blocks signals without libc")
		}
	}
	t.noteUntraced(slices.DeleteFunc(f.untraced, func(u untraced) bool { return launchers[u.parent] || u.ByRuntime || u.isExplained() }))
	t.Losses = slices.Clone(t.Warnings[known:])
	if len(t.Threads) == 0 && len(t.Warnings) == 0 {
		t.Warn("no process was recorded")
	}
}

func (t *Trace) noteUnfinalized() {
	for _, w := range t.Worlds {
		var ranks []int
		for _, p := range w.Ranks {
			if !p.digest.Finalized && p.digest.StopCode == 0 && !p.runsOn() {
				ranks = append(ranks, p.Rank)
			}
		}
		if len(ranks) > 0 {
			t.Warn(fmt.Sprintf("%s did not reach MPI_Finalize; the trace holds everything until then", human.Ranks(ranks)))
		}
	}
}

func (t *Trace) noteUntraced(starts []untraced) {
	counts := map[string]int{}
	for _, start := range starts {
		counts[start.Text]++
	}
	forks := counts[""]
	delete(counts, "")
	for _, path := range slices.Sorted(maps.Keys(counts)) {
		t.Warn(fmt.Sprintf("%s ran untraced (%s): it is static, setuid, for another system or run by another user, or could not write to the trace; "+
			"if it is static, put `holdup link --` before the command that links it, unless it is in Go, whose goroutines' waits are never seen", path, times(counts[path])))
	}
	if forks > 0 {
		t.Warn(fmt.Sprintf("a forked child left no trace (%s): it was killed at once, or could not write to the trace's directory", times(forks)))
	}
}

// noteCrash passes over the signals that programs end their children with in the usual course.
func (t *Trace) noteCrash(child *Process, signal syscall.Signal) {
	if child.Signal = signal; IsCrash(signal) || signal == syscall.SIGKILL {
		t.Warn(fmt.Sprintf("a child, %s, %s", child.Name(), cutShortBy(signal)))
	}
}

func cutShortBy(signal syscall.Signal) string {
	text := fmt.Sprintf("was cut short by %s; the trace holds everything until then", unix.SignalName(signal))
	if signal == syscall.SIGSYS {
		text += ". Tracing may be why: a seccomp filter sends that signal, and may forbid the probe's system calls; " +
			"turn the program's sandbox off to trace it"
	}
	return text
}

// IsCrash reports whether a process brings a signal on itself.
func IsCrash(signal syscall.Signal) bool {
	return slices.Contains([]syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGABRT, syscall.SIGILL, syscall.SIGFPE, syscall.SIGSYS}, signal)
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
	case syscall.ENOBUFS:
		return "filled the trace while holdup could make no room, or no longer ran; raise --max-size"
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

package assemble

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"holdup/internal/human"
	"holdup/internal/ingest"
	"holdup/internal/model"
)

// warnOfLosses adds a warning for each thing that the trace is known to lack. It also notes the signals that
// killed processes.
func (b *Builder) warnOfLosses(tree *processTree) {
	t := b.Trace
	if t.Signal != 0 {
		t.Warn("the program " + cutShortBy(syscall.Signal(t.Signal)))
	}
	b.warnOfUnfinalizedRanks()
	known := len(t.Warnings)
	stopsSeen := map[string]bool{}
	for _, p := range b.processes {
		if p.summary.Damage != "" {
			t.Warn(fmt.Sprintf("%s is damaged, so only its readable parts are used: %s", filepath.Base(p.Stream), p.summary.Damage))
		}
		b.noteSignals(p, tree)
		if !p.isLauncher {
			b.warnOfProcess(p, stopsSeen)
		}
	}
	b.warnOfUntraced(slices.DeleteFunc(tree.untraced, untracedStart.isExpected))
	t.Losses = slices.Clone(t.Warnings[known:])
	if len(t.Threads) == 0 && len(t.Warnings) == 0 {
		t.Warn("no process was recorded")
	}
}

// noteSignals sets the signal that the recorder saw kill a process, and those that the process saw kill its children.
func (b *Builder) noteSignals(p *process, tree *processTree) {
	if p.wasLaunched() && p.summary.ExitedBy == 0 {
		p.Signal = syscall.Signal(p.recorder.Signal)
	}
	for _, killed := range p.summary.Killed {
		images := tree.imagesOf(p, int(killed.PID))
		if len(images) == 0 || images[len(images)-1].isLauncher {
			continue
		}
		child := images[len(images)-1]
		child.Signal = syscall.Signal(killed.Signal)
		// Other signals, such as SIGTERM, are how programs usually end their children.
		if model.IsCrash(child.Signal) || child.Signal == syscall.SIGKILL {
			b.Trace.Warn(fmt.Sprintf("a child, %s, %s", child.Name(), cutShortBy(child.Signal)))
		}
	}
}

// warnOfProcess warns of what one process's stream lacks. Each program's reason to stop recording is given once.
func (b *Builder) warnOfProcess(p *process, stopsSeen map[string]bool) {
	t := b.Trace
	for _, warning := range p.summary.Warnings {
		t.Warn(p.Name() + ": " + warning)
	}
	if code := p.summary.StopCode; code != 0 {
		if stop := p.Name() + " " + stopReason(syscall.Errno(code)); !stopsSeen[stop] {
			stopsSeen[stop] = true
			t.Warn(fmt.Sprintf("recording stopped after %.2f s: %s", p.End.Seconds(), stop))
		}
	}
	if slices.ContainsFunc(p.Threads, func(thread *model.Thread) bool { return thread.Unsampled > 10*ingest.LongestTick }) {
		t.Warn(p.Name() + " had a thread that ran without being sampled, as when a program blocks signals without libc")
	}
}

func (b *Builder) warnOfUnfinalizedRanks() {
	byWorld := map[*model.World][]int{}
	for _, p := range b.processes {
		if p.World != nil && !p.summary.Finalized && p.summary.StopCode == 0 && !p.isRunning() {
			byWorld[p.World] = append(byWorld[p.World], p.Rank)
		}
	}
	for _, w := range b.Trace.Worlds {
		if ranks := byWorld[w]; len(ranks) > 0 {
			slices.Sort(ranks)
			b.Trace.Warn(fmt.Sprintf("%s did not reach MPI_Finalize; the trace holds everything until then", human.Ranks(ranks)))
		}
	}
}

// isExpected reports whether a missing stream needs no warning: a launcher or runtime started the program, its stream
// was dropped with the events before the cut, or it had only just started when the trace was read.
func (u untracedStart) isExpected() bool {
	s := u.parent.summary
	justStarted := s.Alive != 0 && u.Time > s.Alive-model.Second/4 && u.Time <= s.Alive+model.Second
	return u.parent.isLauncher || u.ByRuntime || u.Time < s.Cut || justStarted
}

func (b *Builder) warnOfUntraced(starts []untracedStart) {
	t := b.Trace
	counts := map[string]int{} // by path, which a fork does not have
	for _, start := range starts {
		counts[start.Text]++
	}
	forks := counts[""]
	delete(counts, "")
	for _, path := range slices.Sorted(maps.Keys(counts)) {
		t.Warn(fmt.Sprintf("%s ran untraced (%s): it is static, setuid, for another system or run by another user, or could not write to the trace, or was killed as it started; "+
			"if it is static, put `holdup link --` before the command that links it, unless it is in Go, whose goroutines' waits are never seen", path, times(counts[path])))
	}
	if forks > 0 {
		t.Warn(fmt.Sprintf("a forked child left no trace (%s): it was killed at once, or could not write to the trace's directory", times(forks)))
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

func times(count int) string {
	if count == 1 {
		return "once"
	}
	return fmt.Sprintf("%d times", count)
}

// stopReason explains the errno with which the probe stopped recording.
func stopReason(code syscall.Errno) string {
	switch code {
	case syscall.ENOSPC, syscall.EDQUOT:
		return "found the disk or its quota full; free some space, or record elsewhere with -o"
	case syscall.ENOBUFS:
		return "filled the trace, and holdup could not make room or was no longer running; raise --max-size"
	case syscall.EFBIG:
		return "reached its limit on file size; raise `ulimit -f`"
	case syscall.ENOMEM:
		return "had no memory to spare; raise `ulimit -v`"
	case syscall.EPERM:
		return "entered a seccomp sandbox, where tracing could get it killed; turn its sandbox off to trace the rest"
	case syscall.EINTR:
		return "jumped out of a signal handler while the probe was writing an event"
	case syscall.ENOTSUP:
		return "started a thread with clone instead of pthread_create, which cannot be traced safely"
	}
	return fmt.Sprintf("could not grow its stream (%v); keep the trace's directory in place and writable", code)
}

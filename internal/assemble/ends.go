package assemble

import (
	"fmt"
	"slices"

	"holdup/internal/format"
	"holdup/internal/ingest"
	"holdup/internal/model"
)

// wasLaunched reports whether the process has the pid that its recorder launched.
func (p *process) wasLaunched() bool { return p.PID == p.recorder.PID }

// isRunning reports whether neither the process nor its recording had ended when its stream was read.
func (p *process) isRunning() bool {
	s := p.summary
	return s.Alive != 0 && s.ExitedBy == 0 && s.StopCode == 0 && p.recorder.End == 0
}

// recordedLength returns the latest time that a stream or a recorder knows of. It drops a recorder's end that cannot be true.
func (b *Builder) recordedLength() (length model.Nanos) {
	// The kernel takes a while to free a huge process, but not this long.
	const longestTeardown = 60 * model.Second
	for _, p := range b.processes {
		length = max(length, p.End)
		if p.isRunning() {
			length = max(length, p.Translation.Time(p.summary.Alive))
		}
		if r := p.recorder; p.summary.ExitedBy != 0 && p.wasLaunched() && r.reaped > p.End+longestTeardown {
			b.Trace.Warn(fmt.Sprintf("%s says that the program ended %.0f s after its exit, so that time is ignored",
				format.ManifestName, (r.reaped - p.End).Seconds()))
			r.reaped = 0
		}
	}
	for _, r := range b.recorders {
		length = max(length, r.reaped)
	}
	return length
}

// endOf returns when a process ended, or 0 if that was at its last event.
func (tree *processTree) endOf(p *process, runLength model.Nanos) model.Nanos {
	s := p.summary
	switch {
	case s.StopCode != 0:
		return min(p.Translation.Time(s.Stopped), runLength)
	case s.ExitedBy != 0 || s.Damage != "":
		return 0
	case p.isRunning():
		return runLength
	case p.wasLaunched() && p.recorder.reaped > 0:
		return p.recorder.reaped
	}
	for _, parent := range tree.imagesOf(p, p.ParentPID) {
		if reaped, seen := parent.summary.Reaps[p.PID]; seen && parent.Translation.Time(reaped) >= p.End {
			return parent.Translation.Time(reaped)
		}
	}
	// Nobody saw it die. A working thread would have left more samples, so it lived on only if all its threads waited.
	if slices.ContainsFunc(s.Threads, (*ingest.Thread).IsWorking) {
		return 0
	}
	return runLength
}

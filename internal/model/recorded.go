package model

import (
	"path/filepath"

	"holdup/internal/format"
)

// OpenRecorder is Open for one recorder's own streams, which may lie apart from its manifest.
func OpenRecorder(dir, streamDir string) (*Trace, error) {
	t, err := Open(streamDir)
	if err != nil || dir == streamDir {
		return t, err
	}
	manifest, err := format.ReadManifest(dir)
	manifest.Dir = streamDir
	t.addRecorders([]format.Manifest{manifest})
	return t, err
}

// TimeOn turns a reading of the clock of the recorder in dir into a time of the run, if it has a process.
func (t *Trace) TimeOn(dir string, nanos int64) (Nanos, bool) {
	r := t.recorders[filepath.Clean(dir)]
	if r == nil || r.clock == nil {
		return 0, false
	}
	return max(0, r.clock.At(min(Nanos(nanos), forever))-r.origin), true
}

// settleRecording gives the process the times of its pauses in the run.
func (p *Process) settleRecording() {
	translate := func(own []Interval) (intervals []Interval) {
		for _, interval := range own {
			if interval = p.Translation.interval(interval).Within(p.Interval); interval.Length() > 0 {
				intervals = append(intervals, interval)
			}
		}
		return intervals
	}
	d := p.digest
	p.Recording = Recording{Pauses: translate(d.Pauses), Starved: translate(d.Starved)}
	if d.Cut != 0 {
		p.Recording.Cut = p.Translation.Time(d.Cut)
	}
	if p.runsOn() {
		p.Recording.Alive = max(1, p.Translation.Time(d.Alive))
	}
}

// runsOn reports whether the process had not ended when its stream was read, and nor had the program.
func (p *Process) runsOn() bool {
	d := p.digest
	return d.Alive != 0 && d.ExitedBy == 0 && d.StopCode == 0 && p.recorder.End == 0
}

// isExplained reports whether a child may well have no stream: it was dropped, or the child has only just started.
func (u untraced) isExplained() bool {
	d := u.parent.digest
	return u.Time < d.Cut || d.Alive != 0 && u.Time > d.Alive-Second/4 && u.Time <= d.Alive+Second
}

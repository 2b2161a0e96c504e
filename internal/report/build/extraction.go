package build

import (
	"cmp"
	"sync"

	"holdup/internal/analysis/capacity"
	"holdup/internal/analysis/replay"
	"holdup/internal/index"
	"holdup/internal/progress"
)

// extraction prepares the replays while the other analyses run. It takes about as long as they do together.
type extraction struct {
	running   sync.WaitGroup
	recording *replay.Recording
}

// whileExtracting calls analyze with an extraction that has a reader of its own, and stops that if it was not waited for.
func whileExtracting(ix *index.Index, bar *progress.Part, analyze func(*extraction) error) error {
	return ix.Read(func(reader *index.Index) (err error) {
		e := &extraction{}
		e.running.Go(func() { e.recording = replay.Extract(reader, capacity.Analyze(reader, 0), bar) })
		defer func() {
			if reader.Abandon(); e.wait() != nil {
				err = cmp.Or(err, e.recording.Close())
			}
		}()
		return analyze(e)
	})
}

func (e *extraction) wait() *replay.Recording {
	e.running.Wait()
	return e.recording
}

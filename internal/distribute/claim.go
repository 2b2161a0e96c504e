package distribute

import (
	"io"
	"os"
	"time"

	"holdup/internal/format"
)

// A claim is a file that says that some rank is doing a piece of work. It grows by a byte at each beat, so that others can
// tell a living rank from a dead one without comparing their nodes' clocks.
const beat = 250 * time.Millisecond

// poll is how long a rank sleeps between looks at what another is doing.
const poll = beat / 25

// patience is how long a claim may stay the same before its rank counts as dead.
var patience = 20 * beat

// claim takes the claim at a path. It fails with fs.ErrExist if another rank has it.
func claim(path string) (release func(), err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_SYNC, 0o600)
	if err != nil {
		return nil, err
	}
	done := make(chan struct{})
	go func() {
		for {
			select {
			case <-time.After(beat):
				_, _ = file.Write([]byte{0}) // at worst the work is done twice
			case <-done:
				return
			}
		}
	}()
	return func() {
		close(done)
		_ = file.Close()
		_ = os.Remove(path)
	}, nil
}

// pulse is what was last seen of a claim.
type pulse struct {
	size int64
	seen time.Time
}

// isClaimed reports whether a living rank has the claim at a path. It removes a dead one's.
func (last *pulse) isClaimed(path string) bool {
	// NFS may answer a stat from its cache, but not an open.
	file, _, err := format.OpenRegular(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	if size, _ := file.Seek(0, io.SeekEnd); last.seen.IsZero() || size != last.size {
		*last = pulse{size, time.Now()}
	}
	if time.Since(last.seen) > patience {
		_ = os.Remove(path)
		return false
	}
	return true
}

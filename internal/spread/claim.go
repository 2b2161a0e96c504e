package spread

import (
	"io"
	"os"
	"path/filepath"
	"time"

	"holdup/internal/format"
)

// A claim is a file that grows by a byte at each beat. Nodes' clocks are never compared.
const beat = 250 * time.Millisecond

// patience is how long a claim may stay the same before its worker counts as dead.
var patience = 20 * beat

// claimPath has the job in it, so that a killed report's claims do not delay the next.
func (w worker) claimPath(stream string) string {
	return filepath.Join(filepath.Dir(stream), ".partial-"+w.Job+"-"+format.StreamName(stream))
}

func (w worker) claim(stream string) (release func(), claimed bool) {
	file, err := os.OpenFile(w.claimPath(stream), os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_SYNC, 0o600)
	if err != nil {
		return nil, false
	}
	done := make(chan struct{})
	go func() {
		for {
			select {
			case <-time.After(beat):
				_, _ = file.Write([]byte{0}) // at worst the stream is packed twice
			case <-done:
				return
			}
		}
	}()
	return func() {
		close(done)
		_ = file.Close()
		_ = os.Remove(file.Name())
	}, true
}

// pulse is what was last seen of a claim.
type pulse struct {
	size int64
	seen time.Time
}

// isClaimed says whether a living worker has the stream. It removes a dead one's claim.
func (w worker) isClaimed(stream string, last *pulse) bool {
	// NFS may answer a stat from its cache, but not an open.
	file, _, err := format.OpenRegular(w.claimPath(stream))
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	if size, _ := file.Seek(0, io.SeekEnd); last.seen.IsZero() || size != last.size {
		*last = pulse{size, time.Now()}
	}
	if time.Since(last.seen) > patience {
		_ = os.Remove(file.Name())
		return false
	}
	return true
}

package job

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"holdup/internal/format"
)

// lateness is how long the last rank waits for ranks that have not started, and may never start.
const lateness = time.Second

// Barrier is the completion barrier, which finds the last rank to finish without a lock or a counter. Each rank has
// an entry in one directory while it records, and only the last to leave can remove that directory. With a nil
// Barrier, no rank is the last.
type Barrier struct {
	job *Trace
	dir string
}

// EnterBarrier adds this rank's entry. It returns nil if it cannot.
func (j *Trace) EnterBarrier() *Barrier {
	b := &Barrier{j, filepath.Join(format.JobDir(j.path, j.Job), "running")}
	for range 10 { // a rank that leaves may remove the directory in between
		if os.MkdirAll(b.entry(), 0o700) == nil {
			return b
		}
	}
	return nil
}

func (b *Barrier) entry() string { return filepath.Join(b.dir, strconv.Itoa(b.job.Number)) }

// Withdraw removes this rank's entry, and reports whether it was the only one left.
func (b *Barrier) Withdraw() bool {
	return b != nil && syscall.Rmdir(b.entry()) == nil && syscall.Rmdir(b.dir) == nil
}

// Leave removes this rank's entry, and reports whether the rank is the job's last. If one was killed, none is.
func (b *Barrier) Leave() bool {
	if !b.Withdraw() {
		return false
	}
	// Ranks that never meet may end before others begin.
	started := b.job.startedRanks()
	for start := time.Now(); len(started) != b.job.Size && time.Since(start) < lateness; {
		time.Sleep(lateness / 10)
		if len(b.job.startedRanks()) > len(started) {
			return false
		}
	}
	var ends int64
	for _, rank := range started {
		manifest, _ := format.ReadManifest(rank.Dir)
		if manifest.End == 0 {
			return false
		}
		ends += manifest.End
	}
	if _, err := os.Lstat(b.dir); err == nil {
		return false
	}
	// Two may have come this far, and they saw the same ends.
	return os.Mkdir(filepath.Join(filepath.Dir(b.dir), fmt.Sprintf(".ended-%x", uint64(ends))), 0o700) == nil
}

func (j *Trace) startedRanks() []format.Manifest {
	ranks, _ := format.Ranks(j.path)
	return ranks
}

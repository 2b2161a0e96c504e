package record

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"holdup/internal/format"
)

// lateness is how long the last rank waits for those that have not begun, and may never.
const lateness = time.Second

// roll finds the last rank to finish, with no lock or counter. Each has an entry in one directory
// while it records, and only the last to leave can remove that directory. A nil roll is not kept.
type roll struct {
	job *job
	dir string
}

func (j *job) signRoll() *roll {
	r := &roll{j, filepath.Join(format.JobDir(j.path, j.Job), "running")}
	for range 10 { // a rank that leaves may remove the directory in between
		if os.MkdirAll(r.entry(), 0o700) == nil {
			return r
		}
	}
	return nil
}

func (r *roll) entry() string { return filepath.Join(r.dir, strconv.Itoa(r.job.Number)) }

// strike says whether it left the roll empty.
func (r *roll) strike() bool {
	return r != nil && syscall.Rmdir(r.entry()) == nil && syscall.Rmdir(r.dir) == nil
}

// leave says whether this rank is the last. If one was killed, none is.
func (r *roll) leave() bool {
	if !r.strike() {
		return false
	}
	// Ranks that never meet may end before others begin.
	begun := r.job.begun()
	for start := time.Now(); len(begun) != r.job.Size && time.Since(start) < lateness; {
		time.Sleep(lateness / 10)
		if len(r.job.begun()) > len(begun) {
			return false
		}
	}
	var ends int64
	for _, rank := range begun {
		manifest, _ := format.ReadManifest(rank.Dir)
		if manifest.End == 0 {
			return false
		}
		ends += manifest.End
	}
	if _, err := os.Lstat(r.dir); err == nil {
		return false
	}
	// Two may have come this far, and they saw the same ends.
	return os.Mkdir(filepath.Join(filepath.Dir(r.dir), fmt.Sprintf(".ended-%x", uint64(ends))), 0o700) == nil
}

func (j *job) begun() []format.Manifest {
	ranks, _ := format.Ranks(j.path)
	return ranks
}

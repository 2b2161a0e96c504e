// Package job gives a rank's recorder its place in the trace that all ranks of a job share, and finds the last rank
// to finish.
package job

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"holdup/internal/format"
	"holdup/internal/record/launcher"
	"holdup/internal/record/tracedir"
)

// Trace is the trace directory of a job, as one rank sees it. Outside a job it is nil, and may still be committed,
// abandoned and released.
//
// Ranks never wait for one another, since any may be late, untraced or dead, and no lock reaches all nodes. Instead
// no two write the same file: each has a directory of its own, inside one that is named for the job. So a new job
// records beside the one that it replaces. The shared manifest says which job owns the trace, and it names the new
// job before any earlier file is deleted. A rank that lists the directory and then reads the manifest therefore
// sees either all of the earlier trace or its own job.
type Trace struct {
	launcher.Rank
	// name is the path as the user knows it, and path is absolute.
	name, path string
	made       bool
	manifest   format.Manifest
	// earlier has the names of what --force replaces.
	earlier []string
	// Founded says that this rank was the first, so it prints the messages that concern the whole job.
	Founded bool
	// lock tells recorders on this host that the trace is in use.
	lock *os.File
}

// Claim joins the job's trace in output, or under the default name if that is empty, and claims the rank's own
// directory in it.
func Claim(rank launcher.Rank, output string, command []string, force bool) (*Trace, *tracedir.Directory, error) {
	if output == "" {
		output = defaultName(rank)
	}
	j := &Trace{
		Rank: rank, name: output,
		manifest: format.Manifest{Command: command, Job: rank.Job, Size: rank.Size},
	}
	own, err := j.claimRankDir(force)
	if err != nil {
		j.Abandon()
		return nil, nil, err
	}
	return j, own, nil
}

// defaultName returns the first of holdup-JOB.trace, holdup-JOB-2.trace and so on in which this rank has not
// recorded yet. A rank's script may record several programs, one after another.
func defaultName(rank launcher.Rank) string {
	stem := "holdup-" + rank.Job
	name := stem + ".trace"
	for n := 2; ; n++ {
		if _, err := os.Lstat(format.RankDir(name, rank.Job, rank.Number)); err != nil {
			return name
		}
		name = fmt.Sprintf("%s-%d.trace", stem, n)
	}
}

func (j *Trace) claimRankDir(force bool) (*tracedir.Directory, error) {
	if err := j.join(force); err != nil {
		return nil, err
	}
	made, err := j.makeRankDir()
	if err != nil {
		return nil, err
	}
	// It holds an earlier trace only if the launcher's id has come again.
	return tracedir.ClaimRank(format.RankDir(j.name, j.Job, j.Number), j.name, made, force)
}

// join creates or opens the shared directory, and marks it as in use by this job.
func (j *Trace) join(force bool) (err error) {
	err = os.Mkdir(j.name, 0o700)
	if j.made = err == nil; !j.made && !errors.Is(err, fs.ErrExist) {
		return tracedir.CannotWrite(j.name, "-o", err)
	}
	if j.path, err = tracedir.Absolute(j.name); err != nil {
		return tracedir.CannotWrite(j.name, "-o", err)
	}
	if j.lock, err = os.OpenFile(j.path, os.O_RDONLY|syscall.O_DIRECTORY, 0); err != nil {
		return tracedir.CannotWrite(j.name, "-o", err)
	}
	if !tracedir.TryShare(j.lock) {
		return tracedir.StillRecording(j.name)
	}
	if !j.ownsTrace() {
		if err := j.take(force); err != nil && !j.ownsTrace() {
			return err
		}
	}
	lock := unix.Flock_t{Type: unix.F_RDLCK, Start: lockedByte(j.Job), Len: 1}
	_ = unix.FcntlFlock(j.lock.Fd(), unix.F_OFD_SETLK, &lock) // some file systems have no locks
	return nil
}

// ownsTrace reports whether the shared manifest names this job.
func (j *Trace) ownsTrace() bool {
	manifest, err := format.ReadManifest(j.path)
	return err == nil && manifest.Job == j.Job
}

// take writes the shared manifest in an empty directory, or else lists the earlier trace's files for Commit.
func (j *Trace) take(force bool) error {
	entries, err := j.lock.ReadDir(0)
	if err != nil {
		return tracedir.CannotWrite(j.name, "-o", err)
	}
	var others []os.DirEntry
	for _, entry := range entries {
		if entry.Name() != format.JobPrefix+j.Job && !strings.HasPrefix(entry.Name(), tracedir.PartialPrefix) {
			others = append(others, entry)
		}
	}
	if len(others) == 0 {
		if err := j.manifest.WriteNew(j.path); errors.Is(err, fs.ErrExist) {
			return tracedir.StillRecording(j.name) // unless that was another of this job's ranks
		} else if err != nil {
			return tracedir.CannotWrite(j.name, "-o", err)
		}
		return nil
	}
	earlier, files, err := tracedir.Recognise(j.path, j.name, others)
	switch {
	case err != nil || earlier.Job == j.Job:
		return err
	case j.isRunning(earlier.Job):
		return tracedir.StillRecording(j.name)
	case !force:
		return tracedir.HoldsEarlier(j.name)
	}
	j.earlier = files
	return nil
}

// isRunning reports whether a rank of another job is recording on this host. It tests that job's lock without
// taking it, or ranks that ask at once would take each other for that job.
func (j *Trace) isRunning(other string) bool {
	lock := unix.Flock_t{Type: unix.F_WRLCK, Start: lockedByte(other), Len: 1}
	return unix.FcntlFlock(j.lock.Fd(), unix.F_OFD_GETLK, &lock) == nil && lock.Type != unix.F_UNLCK
}

// lockedByte is the offset in the directory on which a job's ranks hold a read lock.
func lockedByte(job string) int64 { return int64(crc32.ChecksumIEEE([]byte(job))) }

func (j *Trace) makeRankDir() (made bool, err error) {
	for range 3 { // a rank that could not start may be clearing up
		j.Founded = os.Mkdir(format.JobDir(j.path, j.Job), 0o700) == nil
		if err = os.Mkdir(format.RankDir(j.path, j.Job, j.Number), 0o700); err == nil || errors.Is(err, fs.ErrExist) {
			return err == nil, nil
		}
		_ = os.Mkdir(j.path, 0o700)
	}
	return false, tracedir.CannotWrite(j.name, "-o", err)
}

// Commit makes the trace this job's and deletes the earlier one. It is called once the program runs. Of the ranks
// that saw the earlier trace, the one that moves its first file deletes all.
func (j *Trace) Commit() error {
	if j == nil {
		return nil
	}
	if !j.ownsTrace() {
		if err := j.manifest.Write(j.path); err != nil {
			return err
		}
	}
	for _, name := range j.earlier {
		if name == format.ManifestName {
			continue
		}
		aside := filepath.Join(j.path, fmt.Sprint(tracedir.AsidePrefix, j.Job, "-", j.Number))
		if os.Rename(filepath.Join(j.path, name), aside) != nil {
			break
		}
		_ = os.RemoveAll(aside)
	}
	return nil
}

// RestoreManifest writes the shared manifest again after the trace was deleted. Any one rank's copy will do.
func (j *Trace) RestoreManifest() {
	if j != nil {
		_ = j.manifest.WriteNew(j.path)
	}
}

// Abandon undoes Claim. It removes the shared directory too if no other rank has started.
func (j *Trace) Abandon() {
	if j == nil || j.path == "" {
		return
	}
	if os.Remove(format.JobDir(j.path, j.Job)) == nil && j.ownsTrace() {
		_ = os.Remove(filepath.Join(j.path, format.ManifestName))
	}
	if j.made {
		_ = os.Remove(j.path)
	}
	j.Release()
}

// Release unlocks the shared directory.
func (j *Trace) Release() {
	if j != nil {
		_ = j.lock.Close()
	}
}

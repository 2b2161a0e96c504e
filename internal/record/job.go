package record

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
)

// job is the trace directory that a rank shares with the others. A nil job is a plain run.
//
// Ranks never wait for one another, since any may be late, untraced or dead, and no lock reaches all
// nodes. Instead no two write the same file: each has a directory of its own, inside one that is named
// for the job. So a new job records beside the one that it replaces. The shared manifest says whose
// the trace is, and it names the new job before any earlier file goes. A rank that lists the directory
// and then reads the manifest therefore sees either all of the earlier trace or its own job.
type job struct {
	launcher.Rank
	// name is the path as the user knows it, and path is absolute.
	name, path string
	made       bool
	manifest   format.Manifest
	// earlier has the names of what --force replaces.
	earlier []string
	// founded says that this rank was the first, and speaks for all.
	founded bool
	// lock tells recorders on this host that the trace is in use.
	lock *os.File
}

// claimRank joins the job's trace, and makes the rank's own directory ready.
func claimRank(options Options) (*job, *directory, error) {
	stem := "holdup-" + options.Rank.Job
	for name, n := stem+".trace", 2; options.Output == ""; name, n = fmt.Sprintf("%s-%d.trace", stem, n), n+1 {
		// A rank's script may record several programs, one after another.
		if _, err := os.Lstat(format.RankDir(name, options.Rank.Job, options.Rank.Number)); err != nil {
			options.Output = name
		}
	}
	j := &job{
		Rank: options.Rank, name: options.Output,
		manifest: format.Manifest{Command: options.Command, Job: options.Rank.Job, Size: options.Rank.Size},
	}
	own := &directory{name: format.RankDir(j.name, j.Job, j.Number), subject: j.name}
	err := j.join(options.Force)
	if err == nil {
		own.made, err = j.makeRankDir()
	}
	if err == nil {
		// It holds an earlier trace only if the launcher's id has come again.
		if err = own.claim(options.Force); err != nil {
			own.abandon()
		}
	}
	if err != nil {
		j.abandon()
		return nil, nil, err
	}
	return j, own, nil
}

func (j *job) join(force bool) (err error) {
	err = os.Mkdir(j.name, 0o700)
	if j.made = err == nil; !j.made && !errors.Is(err, fs.ErrExist) {
		return cannotWrite(j.name, "-o", err)
	}
	if j.path, err = absolute(j.name); err != nil {
		return cannotWrite(j.name, "-o", err)
	}
	if j.lock, err = os.OpenFile(j.path, os.O_RDONLY|syscall.O_DIRECTORY, 0); err != nil {
		return cannotWrite(j.name, "-o", err)
	}
	if !tryShare(j.lock) {
		return stillRecording(j.name)
	}
	if !j.ownsTrace() {
		if err := j.take(force); err != nil && !j.ownsTrace() {
			return err
		}
	}
	mark := unix.Flock_t{Type: unix.F_RDLCK, Start: markOf(j.Job), Len: 1}
	_ = unix.FcntlFlock(j.lock.Fd(), unix.F_OFD_SETLK, &mark) // some file systems have no locks
	return nil
}

func (j *job) ownsTrace() bool {
	manifest, err := format.ReadManifest(j.path)
	return err == nil && manifest.Job == j.Job
}

// take starts the trace in an empty directory, or finds what is to be replaced.
func (j *job) take(force bool) error {
	entries, err := j.lock.ReadDir(0)
	if err != nil {
		return cannotWrite(j.name, "-o", err)
	}
	var others []os.DirEntry
	for _, entry := range entries {
		if entry.Name() != format.JobPrefix+j.Job && !strings.HasPrefix(entry.Name(), partialPrefix) {
			others = append(others, entry)
		}
	}
	if len(others) == 0 {
		if err := j.manifest.WriteNew(j.path); errors.Is(err, fs.ErrExist) {
			return stillRecording(j.name) // unless that was another of this job's ranks
		} else if err != nil {
			return cannotWrite(j.name, "-o", err)
		}
		return nil
	}
	earlier, files, err := recognise(j.path, j.name, others)
	switch {
	case err != nil || earlier.Job == j.Job:
		return err
	case j.isRunning(earlier.Job):
		return stillRecording(j.name)
	case !force:
		return holdsEarlier(j.name)
	}
	j.earlier = files
	return nil
}

// isRunning asks for a job's lock without taking it, so that ranks do not see each other asking.
func (j *job) isRunning(other string) bool {
	mark := unix.Flock_t{Type: unix.F_WRLCK, Start: markOf(other), Len: 1}
	return unix.FcntlFlock(j.lock.Fd(), unix.F_OFD_GETLK, &mark) == nil && mark.Type != unix.F_UNLCK
}

// markOf is the byte of the directory that a job's ranks lock.
func markOf(job string) int64 { return int64(crc32.ChecksumIEEE([]byte(job))) }

func (j *job) makeRankDir() (made bool, err error) {
	for range 3 { // a rank that could not start may be clearing up
		j.founded = os.Mkdir(format.JobDir(j.path, j.Job), 0o700) == nil
		if err = os.Mkdir(format.RankDir(j.path, j.Job, j.Number), 0o700); err == nil || errors.Is(err, fs.ErrExist) {
			return err == nil, nil
		}
		_ = os.Mkdir(j.path, 0o700)
	}
	return false, cannotWrite(j.name, "-o", err)
}

// keep gives up the earlier trace, now that the program runs. Of the ranks that saw it, the one that
// moves its first file removes all.
func (j *job) keep() error {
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
		aside := filepath.Join(j.path, fmt.Sprint(asidePrefix, j.Job, "-", j.Number))
		if os.Rename(filepath.Join(j.path, name), aside) != nil {
			break
		}
		_ = os.RemoveAll(aside)
	}
	return nil
}

// abandon leaves nothing behind if no other rank has started either.
func (j *job) abandon() {
	if j == nil || j.path == "" {
		return
	}
	if os.Remove(format.JobDir(j.path, j.Job)) == nil && j.ownsTrace() {
		_ = os.Remove(filepath.Join(j.path, format.ManifestName))
	}
	if j.made {
		_ = os.Remove(j.path)
	}
	j.release()
}

func (j *job) release() {
	if j != nil {
		_ = j.lock.Close()
	}
}

// Package tracedir manages a trace's directory for its recorder: it claims the directory, replaces an earlier trace
// in it, tells which streams are still being written, and finds the directory again if it was moved or deleted.
package tracedir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
	"unicode"

	"holdup/internal/format"
)

// Directory is a trace directory that this process has claimed.
type Directory struct {
	// Name is the path as the user knows it, and Path is absolute.
	Name, Path string
	// Subject is the directory that messages name. For a rank, it is the job's trace.
	Subject string
	// made says that this process created the directory.
	made bool
	// lock tells other recorders that the trace is in use.
	lock *os.File
	// reserve holds room for the last manifest, in case the run fills the disk.
	reserve *os.File
	earlier *earlierTrace
}

// Create makes an empty trace directory in the current one, named for the program and the time.
func Create(program string) (string, error) {
	const longest = 64
	label := []rune(strings.Map(func(r rune) rune {
		if r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("+-.", r)) {
			return r
		}
		return '_'
	}, filepath.Base(program)))
	stem := fmt.Sprintf("holdup-%s-%s", string(label[:min(len(label), longest)]), time.Now().Format("20060102-150405"))
	for name, n := stem+".trace", 2; ; name, n = fmt.Sprintf("%s-%d.trace", stem, n), n+1 {
		if err := os.Mkdir(name, 0o700); err == nil {
			return name, nil
		} else if !errors.Is(err, fs.ErrExist) {
			return "", CannotWrite("the current directory", "-o", err)
		}
	}
}

// CheckCurrent returns an error for the user if a trace could not be started in the current directory.
func CheckCurrent() error {
	if err := CheckWritable("."); err != nil {
		return CannotWrite("the current directory", "-o", err)
	}
	return nil
}

// CheckWritable returns the system's error if dir has no room for a manifest, or cannot be written at all.
func CheckWritable(dir string) error {
	room, err := reserveSpace(dir)
	if err != nil {
		return err
	}
	return room.Close()
}

// Claim locks the directory called name and makes it ready for a new trace. If name is empty, it creates one that
// is named for the program. force allows an earlier trace to be replaced. Until Commit, Abandon undoes all of this.
func Claim(name, program string, force bool) (d *Directory, err error) {
	d = &Directory{Name: name, made: true}
	if name == "" {
		if d.Name, err = Create(program); err != nil {
			return nil, err
		}
	} else if err := os.Mkdir(name, 0o700); errors.Is(err, fs.ErrExist) {
		d.made = false
	} else if err != nil {
		return nil, CannotWrite(name, "-o", err)
	}
	d.Subject = d.Name
	if err := d.claim(force); err != nil {
		d.Abandon()
		return nil, err
	}
	return d, nil
}

// ClaimRank locks the directory at name, which exists, for one rank of the job whose trace is subject. made says that
// the caller has just created it, so that Abandon removes it.
func ClaimRank(name, subject string, made, force bool) (*Directory, error) {
	d := &Directory{Name: name, Subject: subject, made: made}
	if err := d.claim(force); err != nil {
		d.Abandon()
		return nil, err
	}
	return d, nil
}

func (d *Directory) claim(force bool) (err error) {
	if d.Path, err = Absolute(d.Name); err != nil {
		return CannotWrite(d.Subject, "-o", err)
	}
	if d.lock, err = os.OpenFile(d.Path, os.O_RDONLY|syscall.O_DIRECTORY, 0); err != nil {
		return CannotWrite(d.Subject, "-o", err)
	}
	if !tryLock(d.lock) {
		d.made = false // whoever made it, it is the other recorder's now
		return StillRecording(d.Subject)
	}
	if d.earlier, err = setAside(d.Name, d.Subject, force); err != nil {
		return err
	}
	if d.reserve, err = reserveSpace(d.Path); err != nil {
		return CannotWrite(d.Subject, "-o", err)
	}
	return nil
}

// Absolute returns an absolute path without symbolic links. It follows links before it resolves "..", as the kernel
// does and filepath.Abs does not.
func Absolute(path string) (string, error) {
	if !filepath.IsAbs(path) {
		current, err := syscall.Getwd()
		if err != nil {
			return "", err
		}
		path = current + "/" + path
	}
	return filepath.EvalSymlinks(path)
}

// reserveSpace holds disk space in dir until the returned file is closed. The file has no name, so it vanishes even
// if holdup is killed.
func reserveSpace(dir string) (*os.File, error) {
	const room = 32 << 10
	file, err := os.CreateTemp(dir, PartialPrefix)
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name())
	if _, err := file.Write(make([]byte, room)); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}

// FreeReserve gives back the room that was held for the last manifest.
func (d *Directory) FreeReserve() { _ = d.reserve.Close() }

// Commit deletes the earlier trace. It is called once the program runs.
func (d *Directory) Commit() { d.earlier.discard() }

// Abandon puts the directory back as it was before it was claimed, and unlocks it.
func (d *Directory) Abandon() {
	if d.reserve != nil {
		_ = d.reserve.Close()
		_ = os.Remove(filepath.Join(d.Path, format.ManifestName))
	}
	d.earlier.restore()
	if d.made {
		_ = os.Remove(d.Name)
	}
	d.Release()
}

// Release unlocks the directory.
func (d *Directory) Release() { _ = d.lock.Close() }

package record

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

// directory is a trace directory that this process has claimed.
type directory struct {
	// name is the path as the user knows it, and path is absolute.
	name, path string
	// subject is the trace that messages speak of: a rank's is the job's.
	subject string
	made    bool
	// lock tells other recorders that the trace is in use.
	lock *os.File
	// reserve holds room for the last manifest, in case the run fills the disk.
	reserve *os.File
	earlier *earlierTrace
}

// NewDirectory makes an empty trace directory in the current one, named for the program and the time.
func NewDirectory(program string) (string, error) {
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
			return "", cannotWrite("the current directory", "-o", err)
		}
	}
}

// CheckWritable says why a trace could not be started in the current directory.
func CheckWritable() error {
	room, err := reserveSpace(".")
	if err != nil {
		return cannotWrite("the current directory", "-o", err)
	}
	return room.Close()
}

// claimDirectory makes the directory ready for a new trace. Until keep, abandon undoes all of it.
func claimDirectory(name, program string, force bool) (d *directory, err error) {
	d = &directory{name: name, made: true}
	if name == "" {
		if d.name, err = NewDirectory(program); err != nil {
			return nil, err
		}
	} else if err := os.Mkdir(name, 0o700); errors.Is(err, fs.ErrExist) {
		d.made = false
	} else if err != nil {
		return nil, cannotWrite(name, "-o", err)
	}
	d.subject = d.name
	if err := d.claim(force); err != nil {
		d.abandon()
		return nil, err
	}
	return d, nil
}

func (d *directory) claim(force bool) (err error) {
	if d.path, err = absolute(d.name); err != nil {
		return cannotWrite(d.subject, "-o", err)
	}
	if d.lock, err = os.OpenFile(d.path, os.O_RDONLY|syscall.O_DIRECTORY, 0); err != nil {
		return cannotWrite(d.subject, "-o", err)
	}
	if !tryLock(d.lock) {
		d.made = false // whoever made it, it is the other recorder's now
		return stillRecording(d.subject)
	}
	if d.earlier, err = setAside(d.name, d.subject, force); err != nil {
		return err
	}
	if d.reserve, err = reserveSpace(d.path); err != nil {
		return cannotWrite(d.subject, "-o", err)
	}
	return nil
}

// absolute follows links first, as the kernel does: "link/.." is not the current directory.
func absolute(path string) (string, error) {
	if !filepath.IsAbs(path) {
		current, err := syscall.Getwd()
		if err != nil {
			return "", err
		}
		path = current + "/" + path
	}
	return filepath.EvalSymlinks(path)
}

// reserveSpace takes room in a file without a name, which vanishes even if holdup is killed.
func reserveSpace(dir string) (*os.File, error) {
	const room = 32 << 10
	file, err := os.CreateTemp(dir, partialPrefix)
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

// keep gives up the earlier trace, now that the program runs.
func (d *directory) keep() { d.earlier.discard() }

func (d *directory) abandon() {
	if d.reserve != nil {
		_ = d.reserve.Close()
		_ = os.Remove(filepath.Join(d.path, format.ManifestName))
	}
	d.earlier.restore()
	if d.made {
		_ = os.Remove(d.name)
	}
	d.release()
}

func (d *directory) release() { _ = d.lock.Close() }

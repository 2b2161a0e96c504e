package control

import (
	"encoding/binary"
	"errors"
	"os"
	"syscall"
)

// word is the content of a recorder's control file: a request's number, whether it asks for a pause, and whether it
// was carried out.
//
// Several commands may run at once, on nodes that share no locks, and reach a job's ranks in any order. So each
// command numbers its request above all that it finds, and a recorder obeys only a word higher than the last that
// it answered. All ranks then end at the highest. Whoever finds its word overwritten by a lower one writes it
// again.
type word uint64

const (
	answered word = 1 << iota
	pausing
	numberUnit

	nothingAsked = answered
)

// followedBy returns the word for the request that comes after this one.
func (w word) followedBy(request Request) word {
	next := w&^(numberUnit-1) + numberUnit
	if request == Pause {
		next |= pausing
	}
	return next
}

func (w word) request() Request {
	if w&pausing != 0 {
		return Pause
	}
	return Resume
}

// deliver writes the word to a control file that holds a lower one. It reports whether this request, or a later
// one, was carried out.
func (w word) deliver(path string) (done bool, err error) {
	found, err := readWord(path)
	if err == nil && found < w {
		return false, w.write(path)
	}
	return found&answered != 0, err
}

func (w word) bytes() []byte { return binary.LittleEndian.AppendUint64(nil, uint64(w)) }

func open(path string, mode int) (*os.File, error) {
	return os.OpenFile(path, mode|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
}

func (w word) write(path string) error {
	file, err := open(path, os.O_WRONLY)
	if err != nil {
		return err
	}
	_, err = file.Write(w.bytes())
	return errors.Join(err, file.Close())
}

func readWord(path string) (w word, err error) {
	file, err := open(path, os.O_RDONLY)
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	err = binary.Read(file, binary.LittleEndian, &w)
	return w, err
}

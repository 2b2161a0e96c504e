package steer

import (
	"encoding/binary"
	"errors"
	"os"
	"syscall"
)

// note is the one word in a recorder's request file: a request's number, what it asks, and whether it was carried out.
//
// Commands may run at once, on nodes that share no locks, and reach a job's ranks in any order. So each numbers its
// request above all that it finds, and a recorder obeys only a higher note than it has answered. All ranks then end at
// the highest. Whoever finds its note overwritten by a lower one writes it again.
type note uint64

const (
	answered note = 1 << iota
	pausing
	numberUnit

	nothingAsked = answered
)

func (n note) followedBy(request Request) note {
	next := n&^(numberUnit-1) + numberUnit
	if request == Pause {
		next |= pausing
	}
	return next
}

func (n note) request() Request {
	if n&pausing != 0 {
		return Pause
	}
	return Resume
}

// deliver leaves the note in a file that has a lower one. It reports whether this or a later request was carried out.
func (n note) deliver(path string) (done bool, err error) {
	found, err := readNote(path)
	if err == nil && found < n {
		return false, n.write(path)
	}
	return found&answered != 0, err
}

func (n note) bytes() []byte { return binary.LittleEndian.AppendUint64(nil, uint64(n)) }

func open(path string, mode int) (*os.File, error) {
	return os.OpenFile(path, mode|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
}

func (n note) write(path string) error {
	file, err := open(path, os.O_WRONLY)
	if err != nil {
		return err
	}
	_, err = file.Write(n.bytes())
	return errors.Join(err, file.Close())
}

func readNote(path string) (n note, err error) {
	file, err := open(path, os.O_RDONLY)
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	err = binary.Read(file, binary.LittleEndian, &n)
	return n, err
}

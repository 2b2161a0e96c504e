package spool

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"holdup/internal/format"
	"holdup/internal/record/tracedir"
)

// mirror keeps a copy of a raw stream that is still growing.
type mirror struct {
	source, target string
	// whole says that the stream has ended and all of it is copied.
	whole bool
	copy  format.Copy
}

func newMirror(source, target string) *mirror { return &mirror{source: source, target: target} }

// update copies what is new. ended says that the stream will not change again.
func (m *mirror) update(ended bool) error {
	if m.whole {
		return nil
	}
	stream, err := format.OpenStream(m.source)
	if errors.Is(err, format.ErrNoHeader) {
		return nil // nothing to copy yet
	} else if err != nil {
		return err
	}
	defer stream.Close()
	if err = m.copy.Update(stream, m.target); errors.Is(err, fs.ErrNotExist) {
		// A report took this recorder for dead, and packed the copy. That would hide a new one.
		if err = m.copy.Update(stream, m.target); err == nil {
			_ = os.Remove(tracedir.PackedPath(m.target, filepath.Dir(m.target)))
		}
	}
	m.whole = ended && err == nil
	return err
}

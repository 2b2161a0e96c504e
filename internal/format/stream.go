package format

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"holdup/internal/format/spec"
)

// The endings of a stream's three forms.
const (
	RawSuffix    = ".raw"
	PackedSuffix = ".packed"
	TextSuffix   = ".events"
)

// NewerError refuses a trace that a later holdup wrote.
type NewerError struct {
	Path    string
	Version int
}

func (e *NewerError) Error() string {
	return fmt.Sprintf("%s has trace format %d, and this holdup reads up to format %d: install a newer holdup",
		e.Path, e.Version, spec.Version)
}

// Stream holds the events of one process image. Damage never stops a read: it is noted and skipped.
type Stream struct {
	// Damage says what could not be read so far.
	Damage []string

	file   *os.File
	size   int64
	header HeaderRecord
	raw    rawState
	// chunks visits the chunks of one role in the order written. A body lasts until the next visit.
	chunks func(role uint32, visit func(chunk))
}

// OpenStream opens a stream in the form that its name says.
func OpenStream(path string) (*Stream, error) {
	file, size, err := openRegular(path)
	if stem, raw := strings.CutSuffix(path, RawSuffix); raw && os.IsNotExist(err) { // it may have been packed just now
		if packed, packedErr := OpenStream(stem + PackedSuffix); packedErr == nil {
			return packed, nil
		}
	}
	if err != nil {
		return nil, err
	}
	s := &Stream{file: file, size: size}
	copy(s.header.Signatures[:], spec.Signatures())
	switch filepath.Ext(path) {
	case PackedSuffix:
		err = s.openPacked()
	case TextSuffix:
		err = s.openText()
	default:
		err = s.openRaw()
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// openRegular does not block on a FIFO.
func openRegular(path string) (*os.File, int64, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a regular file", path)
	}
	if err != nil {
		_ = file.Close()
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// Close releases the stream's file.
func (s *Stream) Close() { _, _ = s.file.Close(), s.raw.hold.Close() }

func (s *Stream) damaged(format string, args ...any) {
	const enough = 5
	if what := fmt.Sprintf(format, args...); len(s.Damage) < enough && !slices.Contains(s.Damage, what) {
		s.Damage = append(s.Damage, what)
	}
}

// Definitions visits the stream's definitions, which are in no particular order.
func (s *Stream) Definitions(visit func(*Event)) {
	if s.header.StopCode != 0 {
		visit(Stop{Code: uint64(s.header.StopCode)}.At(s.header.StopTicks))
	}
	s.header.definitions(visit)
	signatures := s.header.signatures()
	s.chunks(spec.RoleDefinitions, func(c chunk) {
		if _, err := signatures.decode(c, visit); err != nil {
			s.damaged("a definition is damaged")
		}
	})
}

// Events visits all other events. Each thread's are in order; threads alternate a chunk at a time.
func (s *Stream) Events(visit func(thread uint32, event *Event)) {
	type position struct {
		next  uint32
		ticks uint64
	}
	signatures := s.header.signatures()
	positions := map[uint32]position{}
	s.chunks(spec.RoleEvents, func(c chunk) {
		at := positions[c.Thread]
		if c.Sequence != at.next {
			s.damaged("some of a thread's events are missing")
			visit(c.Thread, Gap{}.At(at.ticks))
		}
		if c.Ticks < at.ticks {
			s.damaged("a thread's time runs backwards")
		}
		var waits [spec.AgainSlots]Event
		_, err := signatures.decode(c, func(event *Event) {
			switch {
			case event.Kind == KindBegin && event.Begin().Kind != WaitWork:
				wait := &waits[(event.Begin().Stack+event.Begin().Holder)%spec.AgainSlots]
				wait.Kind, wait.Numbers = KindBegin, event.Numbers
			case event.Kind == KindAgain:
				lastWait := &waits[event.Again().Slot%spec.AgainSlots]
				if lastWait.Kind == 0 {
					s.damaged("%v", errBadEvent)
					return
				}
				lastWait.Ticks = event.Ticks - min(event.Again().Length, event.Ticks-min(event.Ticks, at.ticks))
				visit(c.Thread, lastWait)
				event.Kind, event.Numbers = KindEnd, [spec.MaxArgs]uint64{}
			}
			at.ticks = event.Ticks
			visit(c.Thread, event)
		})
		if err != nil {
			s.damaged("%v", err)
			visit(c.Thread, Gap{}.At(at.ticks))
		}
		positions[c.Thread] = position{c.Sequence + 1, at.ticks}
	})
	if s.header.StopCode != 0 {
		return // the statuses went stale when recording stopped
	}
	s.chunks(spec.RoleStatus, func(c chunk) {
		var status StatusRecord
		if _, err := binary.Decode(c.body, binary.LittleEndian, &status); err == nil && status.Thread != 0 {
			status.events(positions[status.Thread].ticks, visit)
		}
	})
}

// events turns a status into the last events of its thread.
func (s *StatusRecord) events(lastTicks uint64, visit func(uint32, *Event)) {
	for _, address := range s.Held[:min(s.HeldCount, spec.MaxHeld)] {
		visit(s.Thread, Hold{Address: address}.At(lastTicks))
	}
	if s.Kind != 0 {
		begin := Begin{
			Kind: waitKindOf(uint64(s.Kind)), Object: uint64(s.Object), Stack: uint64(s.Stack),
			Timed: uint64(s.Timed), Holder: uint64(s.Holder), Mutex: uint64(s.Mutex), Held: uint64(s.HeldCount), Name: uint64(s.Name),
		}
		visit(s.Thread, begin.At(max(s.Ticks, lastTicks)))
	}
	if s.Seen > max(s.Ticks, lastTicks) {
		visit(s.Thread, Spinning{}.At(s.Seen))
	}
}

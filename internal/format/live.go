package format

import (
	"context"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"holdup/internal/format/spec"
)

// MonotonicNanos reads the clock that traces go by.
func MonotonicNanos() int64 {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now) // every kernel has this clock
	return now.Nano()
}

// IsWritten reports whether some process still maps a raw stream. The probe's lock lasts as long as that.
func IsWritten(path string) bool {
	file, _, err := OpenRegular(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// HoldStreams keeps the recorder of dir from dropping chunks until the result, which may be nil, is closed.
func HoldStreams(dir string) *os.File {
	file, _, err := OpenRegular(filepath.Join(dir, spec.RoomFile))
	if err == nil {
		_ = syscall.Flock(int(file.Fd()), syscall.LOCK_SH) // without locks, a reader may find chunks missing
	}
	return file
}

// HoldTrace holds the streams of all of a trace's recorders, and returns what lets them go.
func HoldTrace(dir string) (release func()) {
	holds := []*os.File{HoldStreams(dir)}
	ranks, _ := Ranks(dir) // reading the trace reports the error
	for _, rank := range ranks {
		holds = append(holds, HoldStreams(rank.Dir))
	}
	return func() {
		for _, hold := range holds {
			_ = hold.Close()
		}
	}
}

// Unread makes a change to the streams in dir, once nobody holds them.
func Unread(ctx context.Context, dir string, change func() error) error {
	file, _, err := OpenRegular(filepath.Join(dir, spec.RoomFile))
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	for errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(2 * time.Millisecond):
		}
	}
	return change()
}

// Linger reports whether the stream was frozen. If so, it may stay open in place of being closed, and reads the
// same for as long as something else holds the streams.
func (s *Stream) Linger() bool {
	if s.raw.live {
		_ = s.raw.hold.Close()
	}
	return s.raw.live
}

// Again returns another reader of a stream that lingers. Several may read at once.
func (s *Stream) Again() *Stream {
	again := *s
	again.ctx = nil
	again.Damage, again.chunks = slices.Clone(s.Damage), again.rawChunks
	return &again
}

func (s *Stream) dir() string { return filepath.Dir(s.file.Name()) }

// runsHere is false for a process that has left its mapping to a child, and for one on another host.
func (s *Stream) runsHere() bool {
	host, _ := os.Hostname()
	rest, here := strings.CutPrefix(StreamName(s.file.Name()), strings.ReplaceAll(host, "/", "_")+"-")
	number, _, _ := strings.Cut(rest, "-")
	pid, err := strconv.Atoi(number)
	return here && err == nil && pid > 0 && !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}

// freeze fixes what is read of a stream that still changes. A call passes from a status to the events, and events
// come after their definitions, so reading in that order misses nothing.
func (s *Stream) freeze() error {
	alive := s.header.AliveNanos
	if alive == 0 && s.runsHere() {
		alive = uint64(MonotonicNanos())
	}
	statuses := s.scanRaw()[spec.RoleStatus]
	for i := range statuses {
		statuses[i].frozen = s.steadyPart(statuses[i], true)
	}
	if err := s.readRawHeader(); err != nil {
		return err
	}
	events, latest := s.freezeEvents()
	statuses = slices.DeleteFunc(statuses, func(piece Piece) bool { return !refresh(piece.frozen, latest) })
	s.raw.listed = map[uint32][]Piece{spec.RoleStatus: statuses, spec.RoleEvents: events}
	err := s.readRawHeader()
	s.header.AliveNanos = alive
	definitions := s.Pieces(spec.RoleDefinitions)
	for i := range definitions {
		s.freezePiece(&definitions[i])
	}
	return err
}

// freezeEvents also returns the time of each unfinished thread's last event.
func (s *Stream) freezeEvents() (events []Piece, latest map[uint32]uint64) {
	events, latest = []Piece{}, map[uint32]uint64{}
	next := map[uint32]uint32{}
	for _, piece := range s.scanRaw()[spec.RoleEvents] {
		if piece.Sequence != s.raw.kept.resumes[piece.Thread].from+next[piece.Thread] {
			continue // The one before it was taken behind the scan's back.
		}
		next[piece.Thread]++
		latest[piece.Thread] = s.freezePiece(&piece)
		events = append(events, piece)
	}
	return events, latest
}

// freezePiece returns the time of the last event, or of the first if the piece is sealed.
func (s *Stream) freezePiece(piece *Piece) (ticks uint64) {
	if ticks = piece.Ticks; piece.Sealed == 0 {
		body := s.steadyPart(*piece, false)
		used, _ := s.header.signatures().decode(chunk{piece.ChunkRecord, body}, func(e *Event) { ticks = e.Ticks }) // the last may be torn
		piece.frozen = append([]byte{}, body[:used]...)
	}
	return ticks
}

// steadyPart returns what two reads agree on. If it must be whole, it tries a few times.
func (s *Stream) steadyPart(piece Piece, whole bool) []byte {
	const tries = 20
	var first, second []byte
	for try := 1; ; try++ {
		a, b, same := s.read(piece, &first).body, s.read(piece, &second).body, 0
		for same < min(len(a), len(b)) && a[same] == b[same] {
			same++
		}
		if !whole || same == len(a) || try == tries {
			return b[:same]
		}
	}
}

// refresh takes a call out of a status if the thread has written events since. It reports whether the status is of use.
func refresh(body []byte, latest map[uint32]uint64) bool {
	var status StatusRecord
	if _, err := binary.Decode(body, binary.LittleEndian, &status); err != nil {
		return false
	}
	ticks, started := latest[status.Thread]
	if ticks > status.Ticks {
		status.Kind = 0
	}
	if !started {
		status.Thread = 0
	}
	_, err := binary.Encode(body, binary.LittleEndian, status)
	return err == nil
}

// definitions visits what the header says of pauses and of the process's life.
func (h *HeaderRecord) definitions(visit func(*Event)) {
	for _, word := range append(h.Earlier[:], h.Control) {
		if word != 0 {
			visit(Window{Nanos: word >> spec.ReasonBits, Paused: word & (1<<spec.ReasonBits - 1)}.At(0))
		}
	}
	if h.AliveNanos != 0 {
		visit(Alive{Nanos: h.AliveNanos}.At(0))
	}
}

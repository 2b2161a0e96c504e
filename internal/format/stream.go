package format

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"holdup/internal/format/spec"
)

// The endings of a stream's three forms.
const (
	RawSuffix    = ".raw"
	PackedSuffix = ".packed"
	TextSuffix   = ".events"
)

// Stream holds the events of one process image. Damage never stops a read: it is noted and skipped.
type Stream struct {
	// Damage says what could not be read so far.
	Damage []string

	file *os.File
	size int64
	// packed reads a packed stream's bytes: from its file, or from memory if it is small.
	packed  io.ReaderAt
	header  HeaderRecord
	raw     rawState
	own     bool
	refusal error
	// ctx ends reading early, if it is set.
	ctx context.Context
	// chunks visits the chunks of one role in the order written. A body lasts until the next visit.
	chunks func(role uint32, visit func(chunk))
}

// OpenStream opens a stream in the form that its name says.
func OpenStream(path string) (*Stream, error) {
	file, info, err := OpenRegular(path)
	if stem, raw := strings.CutSuffix(path, RawSuffix); raw && os.IsNotExist(err) { // it may have been packed just now
		if packed, packedErr := OpenStream(stem + PackedSuffix); packedErr == nil {
			return packed, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return newStream(file, info)
}

// StreamIn takes over an open file, which may have been deleted since.
func StreamIn(file *os.File) (*Stream, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return newStream(file, info)
}

func newStream(file *os.File, info os.FileInfo) (s *Stream, err error) {
	s = &Stream{file: file, size: info.Size(), own: IsOwn(info)}
	copy(s.header.Signatures[:], currentSignatureText)
	switch filepath.Ext(file.Name()) {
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

// StopWith makes each reading of the stream end early once ctx is done.
func (s *Stream) StopWith(ctx context.Context) { s.ctx = ctx }

func (s *Stream) cancelled() error {
	if s.ctx == nil {
		return nil
	}
	return s.ctx.Err()
}

// Err says why the stream was not read to its end: a LimitError or its context's error. Damage is no such reason.
func (s *Stream) Err() error { return cmp.Or(s.refusal, s.cancelled()) }

// IsOwn reports whether the stream's file belongs to this user.
func (s *Stream) IsOwn() bool { return s.own }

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

// Knows reports whether the stream's writer knew a kind of event, so that the lack of one means something.
func (s *Stream) Knows(kind Kind) bool { return int(kind) < len(s.header.signatures()) }

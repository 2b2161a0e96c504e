package format

import (
	"errors"
	"fmt"

	"holdup/internal/format/spec"
)

// The limits of a trace. Its writers keep within them, so only one that holdup did not write is refused.
const (
	// MaxRanks bounds the size of a job, a world and a group.
	MaxRanks = 1 << 22
	// MaxText is the length in bytes at which a name, path or command is cut.
	MaxText = 16 << 10
	// MaxExpansion is how many times its size a packed stream may unpack to.
	MaxExpansion = 64
	// MaxTextThreads bounds a text stream's threads. The other forms must have some bytes for each.
	MaxTextThreads = 1 << 20

	leastBytesPerChunk = 8
	// packedAllowance is added to a packed stream's size before it is judged.
	packedAllowance = 4 << 10
	maxLine         = 1 << 20
	maxJSON         = 256 << 20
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

// LimitError refuses a stream that would take far more memory or time than its size suggests.
type LimitError struct{ Path, Excess string }

func (e *LimitError) Error() string {
	return fmt.Sprintf("%s is refused, as %s: holdup records no such stream, so ask for the original, or remove it to read the rest", e.Path, e.Excess)
}

// IsRefusal reports whether an error is about the whole trace, and not a damage to read past.
func IsRefusal(err error) bool {
	return errors.As(err, new(*NewerError)) || errors.As(err, new(*LimitError))
}

func (s *Stream) refuse(excess string, args ...any) {
	s.damaged(excess, args...)
	s.refusal = &LimitError{s.file.Name(), fmt.Sprintf(excess, args...)}
}

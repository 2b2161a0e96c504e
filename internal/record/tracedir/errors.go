package tracedir

import (
	"errors"
	"fmt"
	"syscall"

	"holdup/internal/human"
)

// CannotWrite returns the error for a failure to write in dir. flag is the one that chooses another place.
func CannotWrite(dir, flag string, err error) error {
	remedy := "choose"
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		remedy = "free some space, or choose"
	case errors.Is(err, syscall.EFBIG):
		remedy = "raise `ulimit -f`, or choose"
	case errors.Is(err, syscall.ENOENT):
		remedy = "make the missing directory with `mkdir -p`, or choose"
	}
	return fmt.Errorf("cannot write the trace to %s: %w: %s another place with `%s DIR`", dir, human.Cause(err), remedy, flag)
}

// HoldsEarlier returns the error for a directory whose trace only --force may replace.
func HoldsEarlier(dir string) error {
	return fmt.Errorf("%s holds an earlier trace: add --force to replace it, or choose another place with `-o DIR`", dir)
}

// StillRecording returns the error for a directory that another recorder is using.
func StillRecording(dir string) error {
	return fmt.Errorf("%s is still being recorded: wait for that run to end, or choose another place with `-o DIR`", dir)
}

package record

import (
	"errors"
	"fmt"
	"syscall"
)

// cause drops the names of calls and temporary files, which mean nothing to the user.
func cause(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return err
}

// cannotWrite explains a failure to write in dir, which the flag chooses.
func cannotWrite(dir, flag string, err error) error {
	remedy := "choose"
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		remedy = "free some space, or choose"
	case errors.Is(err, syscall.EFBIG):
		remedy = "raise `ulimit -f`, or choose"
	case errors.Is(err, syscall.ENOENT):
		remedy = "make the missing directory with `mkdir -p`, or choose"
	}
	return fmt.Errorf("cannot write the trace to %s: %w: %s another place with `%s DIR`", dir, cause(err), remedy, flag)
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}

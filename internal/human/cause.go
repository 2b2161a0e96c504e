package human

import (
	"errors"
	"syscall"
)

// Cause returns the system's own error inside err, such as "permission denied", or else err itself. It drops the
// names of calls and temporary files, which mean nothing to the user.
func Cause(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return err
}

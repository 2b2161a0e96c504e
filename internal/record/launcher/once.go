package launcher

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// Once calls say in one of the ranks on this host that have the same message, and returns a little
// later: a launcher kills all ranks when one fails, which must not be before the one has spoken.
//
// It writes no file, since the message may be that none can be written. A socket's abstract name is
// taken by one process at a time, and goes with it.
func (r Rank) Once(message string, say func()) {
	const linger = 400 * time.Millisecond
	if !r.InJob() {
		say()
		return
	}
	name := fmt.Sprintf("@holdup-%x", sha256.Sum256(fmt.Append(nil, os.Getuid(), r.Job, message)))
	socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err == nil {
		defer func() { _ = unix.Close(socket) }()
		err = unix.Bind(socket, &unix.SockaddrUnix{Name: name})
	}
	if !errors.Is(err, unix.EADDRINUSE) {
		say()
	}
	time.Sleep(linger)
}

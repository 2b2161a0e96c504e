package spool

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/record/host"
	"holdup/internal/record/tracedir"
)

// FinishCommand is holdup's hidden command that calls Finish.
const FinishCommand = "finish-spool"

// standby is an idle shell that finishes the spool if the recorder is killed. It has a session of its own, since
// launchers kill a rank's whole process group. It learns of the recorder's death by the end of its input.
type standby struct {
	shell *exec.Cmd
	input io.WriteCloser
}

// startStandby returns nil if it cannot start one. A killed recorder then leaves its last copy.
func startStandby(spool, destination string) *standby {
	self, err := os.Executable()
	if err != nil {
		return nil
	}
	shell := exec.Command(host.Shell, "-c", `read -r dismissed || exec "$@"`, "standby", self, FinishCommand, spool, destination)
	shell.Env = []string{}
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	input, err := shell.StdinPipe()
	if err != nil || shell.Start() != nil {
		return nil
	}
	return &standby{shell, input}
}

func (s *standby) dismiss() {
	if s != nil {
		_, _ = io.WriteString(s.input, "\n") // it may have been killed
		_ = s.shell.Wait()
	}
}

// Finish takes over the spool of a recorder that was killed. It copies the streams until they have ended, and then
// removes the spool. It stops if another recording takes the destination.
func Finish(path, destination string) error {
	first, err := format.ReadManifest(destination)
	s := &Spool{Path: path, destination: destination, mirrors: map[string]*mirror{}}
	for manifest := first; err == nil && manifest.Start == first.Start; manifest, err = format.ReadManifest(destination) {
		found := tracedir.AwaitStreams(path)
		if err := s.CopyNew(); err != nil {
			return err
		}
		if len(found.Live) == 0 {
			_ = os.Remove(filepath.Join(path, spec.RoomFile))
			s.Remove(found)
			return nil
		}
		for next := time.Now().Add(tracedir.CopyInterval); time.Now().Before(next) && len(found.Live) > 0; {
			found = tracedir.AwaitStreams(path)
		}
	}
	return err
}

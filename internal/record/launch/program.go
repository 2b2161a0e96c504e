// Package launch finds and starts the traced program as a shell would, says why the probe cannot enter it, and
// forwards signals to it.
//
// It knows nothing of traces. Package launcher, in contrast, is about mpirun and srun.
package launch

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"holdup/internal/human"
	"holdup/internal/record/host"
	"holdup/internal/record/inherit"
)

// The statuses of a launch that failed, as env and timeout use them.
const (
	StatusFailed        = 125
	StatusNotExecutable = 126
	StatusNotFound      = 127
)

// ProgramError says why the program itself cannot be started.
type ProgramError struct {
	// Status is StatusNotExecutable or StatusNotFound.
	Status  int
	message string
}

func (e *ProgramError) Error() string { return e.message }

func cannotRun(status int, name, reason string, args ...any) error {
	return &ProgramError{status, "cannot run " + name + ": " + fmt.Sprintf(reason, args...)}
}

// FindProgram returns the file that a command's name stands for, or a *ProgramError. It searches as execvp does,
// which differs from exec.LookPath when PATH is unset or holds the name without permission to run it.
func FindProgram(name string) (string, error) {
	if strings.Contains(name, "/") {
		return name, checkExecutable(name)
	}
	search, set := os.LookupEnv("PATH")
	if !set {
		search = "/bin:/usr/bin"
	}
	var refused error
	for dir := range strings.SplitSeq(search, ":") {
		path := filepath.Join(dir, name)
		if !isRegular(path) {
			continue
		}
		if refused = checkExecutable(path); refused == nil {
			return path, nil
		}
	}
	switch {
	case refused != nil:
		return "", refused
	case isRegular(name):
		return "", cannotRun(StatusNotFound, name, "it is not in PATH: write ./%s for the one in this directory", name)
	case strings.Contains(name, "="):
		return "", cannotRun(StatusNotFound, name, "it is not in PATH: to set a variable, put it before holdup, or put `env` before it")
	}
	return "", cannotRun(StatusNotFound, name, "it is not in PATH: check the name, or give its path")
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func checkExecutable(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return cannotRun(StatusNotFound, path, "there is no such file: check the path, or build the program first")
	case err != nil:
		return cannotRun(StatusNotExecutable, path, "%v: check the directories on its path", human.Cause(err))
	case !info.Mode().IsRegular():
		return cannotRun(StatusNotExecutable, path, "it is a directory or a special file: name a program")
	case unix.Access(path, unix.X_OK) == nil:
		return nil
	}
	if system, _ := host.FileSystemOf(path); system.NoExec {
		return cannotRun(StatusNotExecutable, path, "its file system is mounted noexec: copy it to another")
	}
	return cannotRun(StatusNotExecutable, path, "it is not executable: run `chmod +x %s`", human.ShellWord(path))
}

// Start starts the program, through the shell if it is a script without a #! line. The program inherits what holdup
// did: signals, descriptors, process group and limits.
func Start(path string, command, environment []string) (*os.Process, error) {
	process, err := inherit.Start(path, command, environment)
	if errors.Is(err, syscall.ENOEXEC) && isText(firstBytes(path)) {
		process, err = inherit.Start(host.Shell, slices.Concat([]string{host.Shell, path}, command[1:]), environment)
	}
	switch {
	case err == nil:
		return process, nil
	case errors.Is(err, syscall.ENOENT):
		return nil, cannotRun(StatusNotFound, path, "its interpreter %q is missing: install it", neededInterpreter(path))
	case errors.Is(err, syscall.ENOEXEC):
		return nil, cannotRun(StatusNotExecutable, path, "it is not a program for this machine: rebuild it here")
	case errors.Is(err, syscall.EAGAIN), errors.Is(err, syscall.ENOMEM):
		return nil, fmt.Errorf("cannot start a process: %w: check `ulimit -u` and the free memory", human.Cause(err))
	}
	return nil, ExecFailed(path, err)
}

// ExecFailed returns the *ProgramError for an exec of path that failed for no reason with a remedy of its own.
func ExecFailed(path string, err error) error {
	return cannotRun(StatusNotExecutable, path, "%v: check that it runs without holdup", human.Cause(err))
}

func isText(start []byte) bool {
	line, _, _ := bytes.Cut(start, []byte("\n"))
	return !bytes.HasPrefix(line, []byte(elf.ELFMAG)) && !bytes.Contains(line, []byte{0})
}

// neededInterpreter returns a program's dynamic loader, or a script's interpreter.
func neededInterpreter(path string) string {
	file, err := elf.Open(path)
	if err != nil {
		return scriptInterpreter(path)
	}
	defer func() { _ = file.Close() }()
	return host.Loader(file)
}

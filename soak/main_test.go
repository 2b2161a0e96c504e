//go:build soak

// Package soak holds holdup to its first promises at more length than CI has time for: run `make soak`.
package soak

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"holdup/internal/format/validate"
	"holdup/internal/report"
	"holdup/internal/report/build"
)

// shared is a directory that every user can read, with the binary and what the tests build.
var shared string

func TestMain(m *testing.M) {
	if err := withBinary(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func withBinary(m *testing.M) (err error) {
	if shared, err = os.MkdirTemp("", "holdup-soak-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(shared) }()
	if output, err := exec.Command("go", "build", "-o", holdup(), "../cmd/holdup").CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	if err = os.Chmod(shared, 0o755); err == nil {
		m.Run()
	}
	return err
}

func holdup() string { return filepath.Join(shared, "holdup") }

// user runs commands with a home and a probe cache of its own.
type user struct {
	name string
	id   int
}

func self() user { return user{"self", os.Getuid()} }

// users adds an ordinary user if this one is root.
func users() []user {
	const nobody = 65534
	if os.Getuid() == 0 {
		return []user{self(), {"ordinary", nobody}}
	}
	return []user{self()}
}

func (u user) home() string { return filepath.Join(shared, "home-"+u.name) }

// directory returns a new one that the user owns.
func (u user) directory(t *testing.T) string {
	t.Helper()
	must(t, os.MkdirAll(u.home(), 0o755))
	must(t, os.Chown(u.home(), u.id, -1))
	dir, err := os.MkdirTemp(u.home(), "")
	must(t, err)
	must(t, os.Chmod(dir, 0o755))
	must(t, os.Chown(dir, u.id, -1))
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// command has a process group of its own, which ends with it if it hangs.
func (u user) command(t *testing.T, dir string, words ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir, cmd.Env = dir, []string{"PATH=/usr/bin:/bin:/usr/sbin", "HOME=" + u.home(), "SHARED=" + shared, "LC_ALL=C.UTF-8"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if u.id != os.Getuid() {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: uint32(u.id), Gid: uint32(u.id)}
	}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

// outcome is all that a command shows of itself.
type outcome struct {
	output, complaints string
	status             int
}

func run(cmd *exec.Cmd) outcome {
	var output, complaints bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &complaints
	if err := cmd.Run(); cmd.ProcessState == nil {
		complaints.WriteString(err.Error())
	}
	return outcome{output.String(), complaints.String(), cmd.ProcessState.ExitCode()}
}

func succeed(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	done := run(cmd)
	if done.status != 0 {
		t.Fatalf("%v: %+v", cmd, done)
	}
	return done.output
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// opened checks a trace's invariants, and analyses it.
func opened(t *testing.T, trace string) *report.Report {
	t.Helper()
	for _, err := range validate.Directory(trace) {
		t.Error(err)
	}
	r, err := build.FromDir(context.Background(), trace, build.Options{})
	must(t, err)
	return r
}

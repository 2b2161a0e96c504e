package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// longestCommand is when a command is taken to hang.
const longestCommand = 5 * time.Minute

// output runs a command in a process group of its own, which ends with it. So no server outlives its script.
func output(ctx context.Context, dir string, env []string, words ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, longestCommand)
	defer cancel()
	var complaints strings.Builder
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Dir, command.Env, command.Stderr = dir, append(os.Environ(), env...), &complaints
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGTERM) }
	command.WaitDelay = 10 * time.Second
	printed, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %s", strings.Join(words, " "), err, complaints.String())
	}
	return printed, nil
}

// script calls a step of a program's script: prepare, slow or fixed. If it is given a trace, it records there.
func (b bench) script(ctx context.Context, p program, step, trace string) error {
	port, err := freePort()
	if err != nil {
		return err
	}
	env := []string{"HOLDUP=" + b.holdup, "TRACE=" + trace, "PORT=" + strconv.Itoa(port)}
	_, err = output(ctx, b.dirOf(p), env, "bash", filepath.Join(b.dir, "programs", "run.sh"), p.name, step)
	return err
}

// secondsOf runs a form of a program, and returns how long its timed part took.
func (b bench) secondsOf(ctx context.Context, p program, form, trace string) (float64, error) {
	if err := b.script(ctx, p, form, trace); err != nil {
		return 0, err
	}
	return b.numberIn(p, "seconds")
}

// numberIn reads a file that a program's script has left.
func (b bench) numberIn(p program, file string) (float64, error) {
	text, err := os.ReadFile(filepath.Join(b.dirOf(p), file))
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
}

func (b bench) dirOf(p program) string { return filepath.Join(b.dir, p.name) }

// freePort finds a port of the loopback interface that nothing listens on.
func freePort() (int, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

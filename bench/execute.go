package main

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// grace is the time that a tracer gets to remove its shared memory before it is killed.
const grace = 2 * time.Second

// execute runs a command in the rig's directory and returns its wall time. A nil stdout discards the output.
func (r *rig) execute(ctx context.Context, command []string, stdout io.Writer) (time.Duration, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, r.timeout, fmt.Errorf("it did not end within %v", r.timeout))
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	if cmd.Err != nil {
		return 0, notInstalled(command[0])
	}
	cmd.Dir, cmd.Stdout, cmd.Stderr = r.dir, stdout, &stderr
	// In a group of their own, a tracer and its program can be ended together.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = grace

	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	if err == nil {
		return wall, nil
	}
	if cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // the group is usually gone
	}
	if ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}
	if complaint := strings.TrimSpace(stderr.String()); complaint != "" {
		return 0, fmt.Errorf("%w: %s", err, complaint[strings.LastIndexByte(complaint, '\n')+1:])
	}
	return 0, err
}

func notInstalled(program string) error {
	return fmt.Errorf("%s is not installed: run `make deps`", program)
}

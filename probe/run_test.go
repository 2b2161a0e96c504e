package probe_test

import (
	"context"
	"os"
	"os/exec"
	"testing"
	"time"

	"holdup/probe"
)

// launch says how to run a program.
type launch struct {
	probe         string // the default build, if empty
	before, after string // libraries to preload around the probe
	dir           string // a fresh one, if empty
}

// outcome is all that a program's user sees of it.
type outcome struct{ output, status string }

const success = "exit status 0"

// run waits until the output is closed, which a daemon does last.
func (l launch) run(t *testing.T, environment []string, args []string) outcome {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Env = append([]string{"PATH=" + os.Getenv("PATH"), "ASAN_OPTIONS=verify_asan_link_order=0"}, environment...)
	command.WaitDelay = 20 * time.Second
	if command.Dir = l.dir; l.dir == "" {
		command.Dir = t.TempDir()
	}
	output, err := command.CombinedOutput()
	if command.ProcessState == nil || ctx.Err() != nil {
		t.Fatalf("%v: %v (%v)\n%s", args, err, ctx.Err(), output)
	}
	return outcome{string(output), command.ProcessState.String()}
}

func (l launch) traced(t *testing.T, args ...string) (outcome, trace) {
	t.Helper()
	if l.probe == "" {
		l.probe = buildProbe(t, "gcc")
	}
	dir := t.TempDir()
	result := l.run(t, []string{"LD_PRELOAD=" + l.before + " " + l.probe + " " + l.after, probe.TraceVariable + "=" + dir}, args)
	return result, readTrace(t, dir)
}

// record traces a program that must succeed.
func (l launch) record(t *testing.T, args ...string) trace {
	t.Helper()
	result, trace := l.traced(t, args...)
	if result.status != success {
		t.Fatalf("%v: %s\n%s", args, result.status, result.output)
	}
	return trace
}

// unharmed traces a program that must succeed, and print the same as it does untraced.
func (l launch) unharmed(t *testing.T, args ...string) trace {
	t.Helper()
	want := l.run(t, []string{"LD_PRELOAD=" + l.before + " " + l.after}, args)
	if want.status != success {
		t.Fatalf("%v fails untraced: %s\n%s", args, want.status, want.output)
	}
	got, trace := l.traced(t, args...)
	if got != want {
		t.Fatalf("%v: %s\n%s\nbut untraced:\n%s", args, got.status, got.output, want.output)
	}
	return trace
}

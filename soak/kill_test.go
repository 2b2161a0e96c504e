//go:build soak

package soak

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"holdup/internal/format"
	"holdup/internal/report/build"
)

// TestKillsLoseNothing kills the program, holdup or both at seeded moments, from before the launch to after the packing.
func TestKillsLoseNothing(t *testing.T) {
	const moments, marks = 1000, 400_000
	buildMarks(t)
	var running, whole time.Duration
	for range 3 {
		m, start := newMarking(t, marks), time.Now()
		succeed(t, self().command(t, m.dir, m.words()...))
		whole, running = time.Since(start), time.Duration(opened(t, m.trace).Wall*float64(time.Second))
	}
	chance, stages := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	for i := range moments {
		// Finishing is the shorter step, and gets half of the moments.
		victim, after := []string{"program", "holdup", "both"}[i%3], time.Duration(chance.Float64()*float64(running))
		if i%2 == 0 {
			after = running + time.Duration(1.1*chance.Float64()*float64(whole-running))
		}
		t.Run(fmt.Sprint(i, "-", victim), func(t *testing.T) { stages[killAt(t, newMarking(t, marks), victim, after)]++ })
	}
	t.Log(stages)
	for _, stage := range []string{"running", "finishing"} {
		if stages[stage] < moments/20 {
			t.Errorf("only %d kills came while it was %s", stages[stage], stage)
		}
	}
}

// killAt returns the stage that the recording had reached.
func killAt(t *testing.T, m marking, victim string, after time.Duration) (stage string) {
	cmd := self().command(t, m.dir, m.words()...)
	output, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	time.Sleep(after)
	// Until holdup is waited for, its id and its group's cannot be anyone else's.
	switch recorder := cmd.Process.Pid; victim {
	case "holdup":
		must(t, syscall.Kill(recorder, syscall.SIGKILL))
	case "both":
		must(t, syscall.Kill(-recorder, syscall.SIGKILL))
	default:
		_, pid := m.ledger(t)
		if group, _ := syscall.Getpgid(pid); pid != 0 && group == recorder {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
	printed, _ := io.ReadAll(output) // It ends when the program does.
	_ = cmd.Wait()
	_, pid := m.ledger(t)
	if _, err := os.Stat(filepath.Join(m.trace, format.ManifestName)); err != nil && pid == 0 {
		return "starting"
	}
	if pid == 0 { // Before main, the probe may have got halfway through a stream's start. The trace must still open.
		_, err := build.FromDir(context.Background(), m.trace, build.Options{})
		must(t, err)
		return "starting"
	}
	if victim == "holdup" {
		m.wantUnharmed(t, outcome{output: string(printed)})
	}
	r := opened(t, m.trace)
	if m.wantAll(t, r); r.Complete && len(printed) == 0 {
		t.Error("the program did not end, and the trace is said to be complete")
	}
	switch {
	case !strings.HasSuffix(string(printed), "\n"):
		return "running"
	case cmd.ProcessState.Exited():
		return "finished"
	}
	return "finishing"
}

package main

import (
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const patientShell = "echo ready; read line; echo done"

func TestProgramOutlivesHoldup(t *testing.T) {
	prepareProbe(t)
	s := startSession(t, t.TempDir(), "record", "-o", "trace", "sh", "-c", patientShell)
	s.expect("ready")
	s.expectRefusal()
	s.signalHoldup(syscall.SIGKILL)
	s.expectStatus(-1)
	s.expectRefusal()
	check(t, s.input.Close())
	s.expect("done")
	if s.output.Scan() || s.output.Err() != nil {
		t.Errorf("something keeps the program's output open: %v", s.output.Err())
	}
	s.expectReadable()
}

// expectRefusal checks that even --force spares a trace that is still being written.
func (s *session) expectRefusal() {
	s.t.Helper()
	second := exec.Command("holdup", "record", "--force", "-o", "trace", "true")
	second.Dir = s.dir
	output, _ := second.CombinedOutput()
	if second.ProcessState.ExitCode() != 125 || !strings.Contains(string(output), "still being recorded") {
		s.t.Fatalf("a second recorder ended with %v: %s", second.ProcessState, output)
	}
}

func TestSpoolIsCopiedDuringTheRun(t *testing.T) {
	t.Parallel()
	prepareProbe(t)
	s := startSession(t, t.TempDir(), "record", "--spool", ".", "-o", "trace", "sh", "-c", patientShell)
	s.expect("ready")
	s.awaitFiles("trace/*.raw")
	s.signalHoldup(syscall.SIGKILL)
	s.expectStatus(-1)
	s.expectReadable()
	check(t, s.input.Close())
	s.awaitNoSpool()
}

func (s *session) awaitNoSpool() {
	s.t.Helper()
	for start := time.Now(); len(s.files("holdup-spool-*")) > 0; time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > deadline {
			s.t.Fatalf("the spool is left with %q", s.files("holdup-spool-*/*"))
		}
	}
}

func TestSpoolIsCopiedAfterSIGKILL(t *testing.T) {
	t.Parallel()
	prepareProbe(t)
	s := startSession(t, t.TempDir(), "record", "--spool", ".", "-o", "trace", "sh", "-c", "echo ready; read line; uname; read line")
	s.expect("ready")
	s.signalHoldup(syscall.SIGSTOP) // It makes no further copy.
	_, err := io.WriteString(s.input, "\n")
	check(t, err)
	s.expect("Linux")
	s.signalGroup(syscall.SIGKILL)
	s.expectStatus(-1)
	s.awaitNoSpool()
	s.expectReadable()
	if r := reportOf(t, filepath.Join(s.dir, "trace")); len(r.Processes) != 2 {
		t.Errorf("the shell and its last child should be there: %+v", r.Processes)
	}
}

func TestSpoolIsCopiedAtSIGTERM(t *testing.T) {
	program := buildSignalPrinter(t)
	s := startSession(t, t.TempDir(), "record", "--spool", ".", "-o", "trace", program)
	s.expect("ready")
	s.signalGroup(syscall.SIGTERM)
	s.expect("15")
	s.awaitFiles("trace/*.raw")
	s.expectReadable()
	check(t, s.input.Close())
	s.expectStatus(0)
	if left := append(s.files("holdup-spool-*"), s.files("trace/*.raw")...); len(left) > 0 {
		t.Errorf("%q is left", left)
	}
	s.expectReadable()
}

func TestBackgroundChildKeepsItsStream(t *testing.T) {
	prepareProbe(t)
	const script = `mkfifo started; exec 3<&0; sh -c 'echo > started; read line <&3; echo done' & read line < started`
	for name, flags := range map[string][]string{"direct": nil, "spooled": {"--spool", "."}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startSession(t, t.TempDir(), append(append([]string{"record"}, flags...), "-o", "trace", "sh", "-c", script)...)
			s.expectStatus(0)
			if warnings := s.manifest().Warnings; len(warnings) != 1 || !strings.HasPrefix(warnings[0], "1 process was still running") {
				t.Errorf("the warnings are %q", warnings)
			}
			if len(s.files("trace/*.raw")) != 1 || len(s.files("trace/*.packed")) == 0 {
				t.Errorf("the trace holds %q", s.files("trace/*"))
			}
			check(t, s.input.Close())
			s.expect("done")
			s.expectReadable()
		})
	}
}

package main

import (
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func buildSignalPrinter(t *testing.T) string {
	t.Helper()
	return compile(t, filepath.Join(t.TempDir(), "signals"), "gcc", "testdata/signals.c")
}

// expectOnce uses a second signal as a marker: holdup forwards in order, so a repeat would come first.
func (s *session) expectOnce(sent syscall.Signal) {
	s.t.Helper()
	s.expect(fmt.Sprintf("%02d", sent))
	marker := syscall.SIGUSR2
	if sent == marker {
		marker = syscall.SIGTERM
	}
	s.signalHoldup(marker)
	s.expect(fmt.Sprintf("%02d", marker))
	check(s.t, s.input.Close())
	s.expect("done")
	s.expectStatus(0)
}

func TestSignalsArriveOnce(t *testing.T) {
	program := buildSignalPrinter(t)
	senders := map[string]func(*session, syscall.Signal){"holdup": (*session).signalHoldup, "group": (*session).signalGroup}
	for _, sent := range []syscall.Signal{
		syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2,
	} {
		for target, send := range senders {
			t.Run(fmt.Sprintf("%v to %s", sent, target), func(t *testing.T) {
				t.Parallel()
				s := startSession(t, t.TempDir(), "record", "-o", "trace", program)
				s.expect("ready")
				send(s, sent)
				s.expectOnce(sent)
			})
		}
	}
}

func TestGroupSignalFollowsAProgramThatLeftTheGroup(t *testing.T) {
	s := startSession(t, t.TempDir(), "record", "-o", "trace", buildSignalPrinter(t), "leave")
	s.expect("ready")
	s.signalGroup(syscall.SIGINT)
	s.expectOnce(syscall.SIGINT)
}

func TestSignalThatHoldupWasStartedIgnoringIsPassedOn(t *testing.T) {
	program := buildSignalPrinter(t)
	signal.Ignore(syscall.SIGINT) // as after a script's &
	s := startSession(t, t.TempDir(), "record", "-o", "trace", program)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGINT)
	s.expect("ready")
	s.signalHoldup(syscall.SIGINT)
	s.expectOnce(syscall.SIGINT)
}

func TestReportFollowsAnInterrupt(t *testing.T) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGINT) // or cat would inherit a SIG_IGN that the tests were started with
	s := startSession(t, t.TempDir(), "run", "-o", "trace", "cat")
	_, err := fmt.Fprintln(s.input, "ready")
	check(t, err)
	s.expect("ready")
	s.signalGroup(syscall.SIGINT)
	s.expectStatus(130)
	if manifest := s.manifest(); manifest.Signal != int(syscall.SIGINT) || manifest.End <= manifest.Start || len(manifest.Warnings) > 0 {
		t.Errorf("the manifest is %+v", manifest)
	}
	if len(s.files("trace/*.packed")) != 1 || !strings.Contains(s.stderr(), "cat") || strings.Contains(s.stderr(), "report failed") {
		t.Errorf("the trace holds %q, and holdup said:\n%s", s.files("trace/*"), s.stderr())
	}
}

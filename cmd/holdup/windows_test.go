package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"holdup/internal/format"
	"holdup/internal/format/validate"
	"holdup/internal/report"
)

func longProgram(t *testing.T, source, compiler string, flags ...string) string {
	t.Helper()
	return compile(t, filepath.Join(t.TempDir(), "long"), compiler, "testdata/"+source, append(flags, "-O1", "-pthread", "-I../../include")...)
}

func longRun(t *testing.T) string {
	t.Helper()
	return longProgram(t, "longrun.c", "gcc", "-finstrument-functions")
}

// startLong returns once the program is in its loop.
func startLong(t *testing.T, flags string, command ...string) (s *session, trace string) {
	t.Helper()
	s = startSession(t, t.TempDir(), slices.Concat([]string{"record", "-o", "trace"}, strings.Fields(flags), []string{"--"}, command)...)
	s.expect("ready")
	return s, filepath.Join(s.dir, "trace")
}

func (s *session) endLong() report.Report {
	s.t.Helper()
	check(s.t, s.input.Close())
	s.expectStatus(0)
	trace := filepath.Join(s.dir, "trace")
	if problems := validate.Directory(trace); problems != nil {
		s.t.Errorf("the trace is invalid: %v", problems)
	}
	return reportOf(s.t, trace)
}

// awaitReport reports on a running program again and again.
func awaitReport(t *testing.T, trace, what string, holds func(report.Report) bool) (r report.Report) {
	t.Helper()
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		r = reportOf(t, trace)
		if slices.ContainsFunc(r.Warnings, func(warning string) bool { return strings.Contains(warning, "damaged") }) {
			t.Fatalf("a live trace seems damaged: %q", r.Warnings)
		}
		if holds(r) {
			return r
		} else if time.Since(start) > deadline {
			t.Fatalf("%s never held: %+v", what, r)
		}
	}
}

func longRegion(r report.Report, name string) (sum report.Region) {
	for _, region := range r.Regions {
		if region.Name == name {
			sum = region
		}
	}
	return sum
}

func bytesIn(dir string) (size int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error { // files come and go
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				size += info.Sys().(*syscall.Stat_t).Blocks * 512
			}
		}
		return nil
	})
	return size
}

func TestFoldingKeepsExactCounts(t *testing.T) {
	program := longRun(t)
	for _, test := range []struct {
		mode, flags   string
		rounds, light int
	}{
		{"calls", "", 6000, 50},
		{"calls", "--spool .", 4000, 50},
		{"threads", "", 3000, 1},
		{"children", "", 300, 1},
		{"names", "", 6000, 8},
		{"siblings", "--max-size 1M", 4000, 66},
	} {
		t.Run(test.mode+test.flags, func(t *testing.T) {
			const limit = 512 << 10
			s, trace := startLong(t, "--max-size 512K "+test.flags, program, test.mode, fmt.Sprint(test.rounds))
			r := s.endLong()
			heavy, light, all := longRegion(r, "heavy_step"), longRegion(r, "light_step"), longRegion(r, "all rounds")
			if heavy.Calls != test.rounds || light.Calls != test.light*test.rounds || all.Calls != 1 || all.Seconds < heavy.Seconds {
				t.Errorf("%d heavy calls, %d light ones and %+v, with %q", heavy.Calls, light.Calls, all, r.Warnings)
			}
			if r.Folded == 0 || r.Complete || len(r.Warnings) != 1 || !strings.Contains(s.stderr(), "folded into totals") {
				t.Errorf("folded %v s, with %q and %s", r.Folded, r.Warnings, s.stderr())
			}
			at := slices.IndexFunc(r.Objects, func(o report.Object) bool { return o.Name == "gate" })
			if at < 0 || r.Objects[at].Waits != 1 || r.Objects[at].Wait < all.Seconds {
				t.Errorf("the one wait at the gate is not among %+v", r.Objects)
			}
			if size := bytesIn(s.dir); size > limit || len(s.files("trace/.*"))+len(s.files("trace/*.kept"))+len(s.files("holdup-spool*")) > 0 {
				t.Errorf("%d bytes are left in %q", size, s.files("*/*"))
			}
			output(t, "holdup", "record", "--force", "-o", trace, "--", "true")
			if files := s.files("trace/*"); len(files) != 2 {
				t.Errorf("--force left %q", files)
			}
		})
	}
}

func TestFoldingOutlivesADeletedTrace(t *testing.T) {
	program := longRun(t)
	for _, test := range []struct{ flags, deleted string }{
		{"", "trace"}, {"", "trace/*.raw"}, {"", "trace/totals.json trace/*.kept"}, {"--spool .", "trace"},
	} {
		t.Run(test.flags+test.deleted, func(t *testing.T) {
			const rounds = 3000
			s, trace := startLong(t, "--max-size 512K "+test.flags, program, "calls", fmt.Sprint(rounds))
			s.awaitFiles("trace/totals.json")
			// To the recorder, all files go at once, at any point of a fold.
			s.signalHoldup(syscall.SIGSTOP)
			output(t, "sh", "-c", `cd "$0" && rm -rf `+test.deleted, filepath.Dir(trace))
			s.signalHoldup(syscall.SIGCONT)
			r := s.endLong()
			if heavy := longRegion(r, "heavy_step"); heavy.Calls != rounds || r.Folded == 0 {
				t.Errorf("%d heavy calls and %v s folded, with %q and %s", heavy.Calls, r.Folded, r.Warnings, s.stderr())
			}
			expectNoMention(t, r.Warnings, "damaged")
		})
	}
}

func TestFoldingFollowsAMovedTrace(t *testing.T) {
	const rounds = 3000
	s, trace := startLong(t, "--max-size 512K", longRun(t), "calls", fmt.Sprint(rounds))
	s.awaitFiles("trace/totals.json")
	check(t, os.Rename(trace, trace+".moved"))
	s.expectStatus(0)
	r := reportOf(t, trace+".moved")
	if heavy := longRegion(r, "heavy_step"); heavy.Calls != rounds || len(r.Warnings) != 1 || r.Folded == 0 {
		t.Errorf("%d heavy calls and %v s folded, with %q and %s", heavy.Calls, r.Folded, r.Warnings, s.stderr())
	}
}

func TestFlightRecorderKeepsOpenStates(t *testing.T) {
	s, trace := startLong(t, "--max-size 256K --keep-last", longRun(t), "meet")
	awaitReport(t, trace, "dropping", func(r report.Report) bool { return r.Dropped > 0 && len(r.CallTree) > 3 })
	r := s.endLong()
	if r.From != r.Dropped || r.Folded != 0 || r.Complete {
		t.Errorf("from %v s, with %+v and %q", r.From, r.Windows, r.Warnings)
	}
	for _, node := range r.CallTree {
		if node.Name == "heavy_step" && node.Depth < 2 {
			t.Errorf("main is no longer open in %+v", r.CallTree)
		}
	}
	at := slices.IndexFunc(r.Threads, func(thread report.Thread) bool { return thread.Entry == "stuck_at_gate" })
	if all := longRegion(r, "all rounds"); all.Seconds == 0 || at < 0 || r.Threads[at].Wait < all.Seconds {
		t.Errorf("the open region is %+v, and the threads are %+v", all, r.Threads)
	}
}

func TestLimitHoldsWithoutTheRecorder(t *testing.T) {
	s, trace := startLong(t, "--max-size 256K", longRun(t), "calls")
	awaitReport(t, trace, "folding", func(r report.Report) bool { return r.Folded > 0 })
	s.signalHoldup(syscall.SIGKILL)
	s.expectStatus(-1)
	r := awaitReport(t, trace, "a full trace", func(r report.Report) bool { return r.Starved > 0.2 })
	if size := bytesIn(trace); size > 256<<10 || !r.Running || longRegion(r, "main").Calls != 1 {
		t.Errorf("%d bytes, with %+v and %+v", size, r.Windows, r.Regions)
	}
}

func TestLiveReportOfAHungProgram(t *testing.T) {
	program := longRun(t)
	for _, flags := range []string{"", "--spool .", "--paused"} {
		s, trace := startLong(t, flags, program, "hang")
		s.awaitFiles("trace/*.raw")
		var stuck report.Doing
		awaitReport(t, trace, "a long wait", func(r report.Report) bool {
			if len(r.Now) == 2 {
				stuck = r.Now[1]
			}
			return stuck.Seconds > 0.1
		})
		if stuck.Kind != "mutex" || stuck.Object != "gate" || stuck.Code.Function != "stuck_at_gate" || stuck.Holder == nil || stuck.Holder.Number != 1 {
			t.Errorf("%q: the thread is at %+v", flags, stuck)
		}
		if text := string(output(t, "holdup", "report", trace)); !strings.Contains(text, "still running") || !strings.Contains(text, "mutex gate") {
			t.Errorf("%q: %s", flags, text)
		}
		if r := s.endLong(); r.Running || !r.Complete {
			t.Errorf("%q: afterwards %+v and %q", flags, r.Windows, r.Warnings)
		}
	}
}

func TestPauseAndResumeReachNewChildren(t *testing.T) {
	s, trace := startLong(t, "--paused", longRun(t), "children")
	if r := reportOf(t, trace); len(r.Regions) > 0 || len(r.Profile) > 0 {
		t.Errorf("while paused: %+v and %+v", r.Regions, r.Profile)
	}
	output(t, "holdup", "resume", trace)
	awaitReport(t, trace, "a recorded child", func(r report.Report) bool { return longRegion(r, "light_step").Calls > 0 })
	output(t, "holdup", "pause", trace)
	processes := len(reportOf(t, trace).Processes)
	paused := awaitReport(t, trace, "further children", func(r report.Report) bool { return len(r.Processes) > processes+2 })
	awaitReport(t, trace, "yet more", func(r report.Report) bool { return len(r.Processes) > len(paused.Processes) })
	if r := s.endLong(); longRegion(r, "light_step").Calls != longRegion(paused, "light_step").Calls || r.Paused == 0 || !r.Complete {
		t.Errorf("%+v became %+v, with %q", paused.Regions, r.Regions, r.Warnings)
	}
	if out, err := exec.Command("holdup", "pause", trace).CombinedOutput(); err == nil || !strings.Contains(string(out), "has ended") {
		t.Errorf("pausing a finished trace: %v, %s", err, out)
	}
}

func TestDelayAndDuration(t *testing.T) {
	program := longRun(t)
	records := func(r report.Report) bool { return longRegion(r, "heavy_step").Calls > 0 }
	s, trace := startLong(t, "--delay 20ms", program, "calls")
	awaitReport(t, trace, "the delay's end", records)
	s.endLong()

	s, trace = startLong(t, "--duration 20ms", program, "calls")
	awaitReport(t, trace, "the window's end", func(r report.Report) bool { return r.Paused > 0 })
	s.endLong()

	s, trace = startLong(t, "--delay 1h", program, "calls")
	if records(reportOf(t, trace)) {
		t.Error("it records before the delay is over")
	}
	output(t, "holdup", "resume", trace)
	awaitReport(t, trace, "recording", records)
	r := s.endLong()
	// That wait began in the pause.
	if stuck := r.Threads[1]; stuck.Wait < longRegion(r, "heavy_step").Seconds || stuck.Wait > r.Wall-r.Paused || stuck.Unrecorded == 0 || !r.Complete {
		t.Errorf("%+v of %v s, with %+v", r.Windows, r.Wall, r.Threads)
	}
}

func TestTeamsAcrossPauses(t *testing.T) {
	t.Setenv("OMP_WAIT_POLICY", "passive")
	for _, compiler := range []string{"gcc", "clang"} {
		trace := filepath.Join(t.TempDir(), "trace")
		output(t, "holdup", "record", "--paused", "-o", trace, "--", longProgram(t, "paused_team.c", compiler, "-fopenmp"))
		r, waited, events := reportOf(t, trace), map[string]float64{}, 0
		for _, row := range r.Blame {
			waited[row.Function+" "+row.Kind] += row.Wait
		}
		_, preempted := ownRows(r)
		if least := min(waited["serial_work serial"], waited["uneven_work barrier"]); least == 0 || least+preempted < 0.05 {
			t.Errorf("%s: %v", compiler, waited)
		}
		if slices.ContainsFunc(r.Profile, func(cost report.Cost) bool { return cost.Function == "unrecorded_work" }) {
			t.Errorf("%s: %+v", compiler, r.Profile)
		}
		paths, err := format.Streams(trace)
		check(t, err)
		stream, err := format.OpenStream(paths[0])
		check(t, err)
		stream.Events(func(_ uint32, event *format.Event) {
			if event.Kind != format.KindSample {
				events++
			}
		})
		if stream.Close(); events > 100 || validate.Directory(trace) != nil {
			t.Errorf("%s: %d events, with %v", compiler, events, validate.Directory(trace))
		}
	}
}

// The ranks are started as a launcher would, and fill their shares at different rates.
func TestRanksShareTheLimitAndTheRequests(t *testing.T) {
	program, trace := longRun(t), filepath.Join(t.TempDir(), "trace")
	var ranks sync.WaitGroup
	resumed := make(chan struct{})
	for rank, command := range []string{"calls 4000", "calls 30"} {
		script := "echo ready; read line; exec " + program + " " + command
		cmd := exec.Command("holdup", "record", "--paused", "--max-size", "1M", "--spool", t.TempDir(), "-o", trace, "--", "sh", "-c", script)
		cmd.Env = append(os.Environ(), fmt.Sprint("PMI_RANK=", rank), "PMI_SIZE=2", "HOLDUP_JOB=limit")
		input, err := cmd.StdinPipe()
		check(t, err)
		ready, err := cmd.StdoutPipe()
		check(t, err)
		check(t, cmd.Start())
		_, err = ready.Read(make([]byte, 1))
		check(t, err)
		t.Cleanup(func() { _ = input.Close() })
		ranks.Go(func() {
			<-resumed
			_, _ = input.Close(), cmd.Wait()
		})
	}
	out, err := exec.Command("holdup", "resume", trace).CombinedOutput()
	close(resumed)
	ranks.Wait()
	if r := reportOf(t, trace); err != nil || longRegion(r, "heavy_step").Calls != 4030 || longRegion(r, "main").Calls != 2 || r.Folded == 0 {
		t.Errorf("%s: %+v, with %+v and %q", out, r.Regions, r.Windows, r.Warnings)
	}
}

func TestWindowFlagsRefuseNonsense(t *testing.T) {
	prepareProbe(t)
	for flags, want := range map[string]string{
		"--max-size=big": "as in 64K, 500M", "--max-size=10": "at least 256K", "--max-size=-1G": "as in 64K, 500M", "--delay=soon": "as in 1.5", "--duration=0": "--paused",
	} {
		trace := filepath.Join(t.TempDir(), "trace")
		cmd := exec.Command("holdup", "record", "-o", trace, flags, "--", "true")
		out, _ := cmd.CombinedOutput()
		if _, err := os.Stat(trace); cmd.ProcessState.ExitCode() != 125 || !strings.Contains(string(out), want) || err == nil {
			t.Errorf("%s: %v, %s", flags, cmd.ProcessState, out)
		}
	}
}

func TestTraceMayOutgrowTheAddressLimit(t *testing.T) {
	// The probe may map 3.75 MB, and writes about 12.
	const rounds, limited = 2_000_000, `ulimit -v 60000; exec "$0" "$1"`
	program := longProgram(t, "many_calls.c", "gcc", "-finstrument-functions")
	for _, flags := range []string{"", "--max-size 16M"} {
		s, _ := startLong(t, flags, "sh", "-c", limited, program, fmt.Sprint(rounds))
		r := s.endLong()
		if calls := longRegion(r, "step").Calls; calls != rounds {
			t.Errorf("with %q it has %d calls, and %q", flags, calls, r.Warnings)
		}
	}
	out, err := exec.Command("holdup", "record", "-o", filepath.Join(t.TempDir(), "trace"), "sh", "-c", `ulimit -v 12000; exec "$0" 100000`, program).CombinedOutput()
	if err != nil || !strings.Contains(string(out), "the recording stopped before the program ended") {
		t.Errorf("%v: %s", err, out)
	}
}

package build_test

import (
	"fmt"
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

type totals = map[string]uint64

func TestResourcesAreAbsentUnlessRecorded(t *testing.T) {
	run, main := tracetest.New(4)
	main.Work("main", 5).Exit()
	equal(t, "resources", analyze(t, run).Resources, report.Resources{})
}

func TestCountersAreSummedAndNeverMadeUp(t *testing.T) {
	run, main := tracetest.New(4)
	main.Reading("cycles", 0).Reading("instructions", 0)
	alive := main.Create("worker").Reading("cycles", 0).Reading("instructions", 0).Work("worker", 10).Reading("cycles", 10).Reading("instructions", 10)
	alive.Work("worker", 10).Counted("cycles", 100, 1).Counted("instructions", 50, 1)
	main.Create("unread").Reading("cycles", 0).Work("unread", 20)
	main.Work("main", 10).Reading("cycles", 300).Reading("instructions", 900).Work("main", 10).Reading("cycles", 100).Reading("instructions", 300)
	main.Counted("cycles", 400, 0).Counted("instructions", 1200, 0).Exit()

	r := analyze(t, run)
	equal(t, "all", r.Counters.Counts, report.Counts{Totals: totals{"cycles": 500, "instructions": 1250}, IPC: new(2.5), Scaled: true, Unfinished: true})
	equal(t, "main", r.Counters.Threads[0].Counts, report.Counts{Totals: totals{"cycles": 400, "instructions": 1200}, IPC: new(3.0)})
	equal(t, "alive at exit", r.Counters.Threads[1].Counts, report.Counts{Totals: totals{"cycles": 100, "instructions": 50}, IPC: new(0.5), Scaled: true})
	equal(t, "never read", r.Counters.Threads[2].Counts, report.Counts{Totals: totals{}, Unfinished: true})
	if r.Complete || !strings.Contains(r.Warnings[0], "counters of 1 thread are incomplete") {
		t.Errorf("the warnings are %q", r.Warnings)
	}
	equal(t, "a part", analyze(t, run, build.Options{To: 15 * model.Millisecond}).Counters.Totals, totals{"cycles": 310, "instructions": 910})
	equal(t, "another", analyze(t, run, build.Options{From: 5 * model.Millisecond}).Counters.Totals, totals{"cycles": 100, "instructions": 300})
}

func TestIOIsSummedByFileAndByCode(t *testing.T) {
	const read, write, sync, millisecond = 0, 1, 2, 1_000_000
	run, main := tracetest.New(4)
	main.Declare(format.Watching{IO: 1})
	main.IO("/in", "main>load>libc:fread", format.IO{Operation: read, Kind: format.WaitFile, Bytes: 4096, Nanos: 8 * millisecond})
	main.IO("/in", "main>load>libc:fgets", format.IO{Operation: read, Kind: format.WaitFile, Code: 5, Nanos: 8 * millisecond})
	for range 1000 {
		main.IO("/log", "main>log", format.IO{Operation: write, Kind: format.WaitFile, Bytes: 3, Nanos: 2000})
		main.IO("anon_inode:[eventfd]", "main>wake", format.IO{Operation: write, Kind: format.WaitPoll, Bytes: 8, Nanos: 1000})
	}
	main.IO("/log", "main>log", format.IO{Operation: sync, Kind: format.WaitFile, Nanos: 4 * millisecond})
	main.IO("/log", "libc:exit>libc:flush", format.IO{Operation: write, Kind: format.WaitFile, Bytes: 600})
	main.Declare(format.IOUnseen{Thread: 1, Read: 900}).Exit()

	r := analyze(t, run)
	line := func(name string, t report.Traffic) string {
		return fmt.Sprint(name, " ", t.Calls, t.Failed, t.Read, t.Written, t.Syncs, ms(t.Seconds))
	}
	got := []string{line("all", r.IO.Traffic)}
	for _, file := range r.IO.Files {
		got = append(got, line(file.Kind+" "+file.Path, file.Traffic))
	}
	for _, code := range r.IO.Code {
		got = append(got, line(code.Function, code.Traffic))
	}
	for _, tiny := range r.IO.Tiny {
		got = append(got, fmt.Sprintln("tiny", tiny.Function, tiny.Operation, tiny.Path, tiny.Calls, tiny.Bytes, ms(tiny.Seconds)))
	}
	equal(t, "rows", got, []string{
		"all 2004 1 4096 11600 1 23",
		"file /in 2 1 4096 0 0 16", "file /log 1002 0 0 3600 1 6", "event anon_inode:[eventfd] 1000 0 0 8000 0 1",
		"load 2 1 4096 0 0 16", "log 1001 0 0 3000 1 6", "wake 1000 0 0 8000 0 1", "exit 1 0 0 600 0 0",
		"tiny log write /log 1000 3000 2\n",
	})
	if r.IO.UnseenRead != 900 || !r.Complete {
		t.Errorf("%d bytes were unseen, with the warnings %q", r.IO.UnseenRead, r.Warnings)
	}
	equal(t, "calls in a part", analyze(t, run, build.Options{To: 10 * model.Millisecond}).IO.Calls, 1)
}

func peakOf(h report.Heap) totals {
	sums := totals{}
	for _, stack := range h.AtPeak {
		sums[stack.Function] += stack.Bytes
	}
	return sums
}

func TestTheHeapsPeakHasTheBlocksThatWereLiveThen(t *testing.T) {
	run, main := tracetest.New(4)
	main.Declare(format.Watching{HeapStep: 100, Heap: 7})
	worker := main.Create("worker").Pass(20).Allocate("worker>grow>libc:malloc", 10, 100, 1107).Pass(10).Free("main>early", 1000, 107)
	main.Pass(10).Allocate("main>early", 1000, 1000, 1007).Pass(30)
	// These three happen at the same time, as they do within one call.
	main.Allocate("main>large", 5000, 5000, 5107).Free("main>large", 5000, 107).Allocate("main>late", 200, 200, 307)
	main.Join(worker.Finish()).Pass(80).Exit()

	h := analyze(t, run).Memory[0]
	equal(t, "figures", []uint64{h.Peak, uint64(ms(h.PeakTime)), h.Last, h.Allocated, uint64(h.Allocations)}, []uint64{5107, 40, 307, 6300, 13})
	equal(t, "at the peak", peakOf(h), totals{"large": 5000, "grow": 100, model.Unknown: 7})
	equal(t, "callers", h.AtPeak[0].Callers[0].Function, "main")
	equal(t, "curve", []uint64{h.Curve[5].Bytes, h.Curve[15].Bytes, h.Curve[25].Bytes, h.Curve[35].Bytes, h.Curve[40].Bytes, h.Curve[119].Bytes},
		[]uint64{7, 1007, 1107, 107, 5107, 307})

	h = analyze(t, run, build.Options{From: 25 * model.Millisecond, To: 35 * model.Millisecond}).Memory[0]
	equal(t, "a part that only falls", []uint64{h.Peak, uint64(ms(h.PeakTime)), h.Last}, []uint64{1107, 25, 107})
	equal(t, "at its peak", peakOf(h), totals{"early": 1000, "grow": 100, model.Unknown: 7})
}

func TestIOSaysWhenTheKernelWasNotAsked(t *testing.T) {
	for _, exits := range []bool{true, false} {
		run, main := tracetest.New(4)
		if main.Declare(format.Watching{IO: 1}).Work("main", 5); exits {
			main.Exit()
		}
		hints := strings.Join(analyze(t, run).Hints, "\n")
		equal(t, "the hint", strings.Contains(hints, "1 program did not end by libc's exit"), !exits)
	}
}

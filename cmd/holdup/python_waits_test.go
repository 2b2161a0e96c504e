package main

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"holdup/internal/report"
	"holdup/internal/testenv"
)

func expectPythonWaits(t *testing.T, python, startMethod string) {
	r := analyzed(t, python, "-I", "testdata/python/waits.py", startMethod)
	for function, kind := range map[string]string{
		"lock": "lock", "rlock": "rlock", "condition": "condition", "event": "event", "semaphore": "semaphore",
		"queue_of_python": "queue", "queue_of_c": "queue", "future": "future", "thread_join": "thread-join",
		"process_lock": "process-lock", "process_queue": "process-queue",
	} {
		charged := slices.ContainsFunc(r.Blame, func(row report.Blame) bool { return row.Kind == kind && row.Function == "cause" && row.Wait > 0 })
		listed := kind == "thread-join" || slices.ContainsFunc(r.Objects, func(o report.Object) bool {
			return o.Kind == kind && strings.HasPrefix(o.Name, "first contended in "+function+", waits.py:")
		})
		if !charged || !listed {
			t.Errorf("the %s wait in %s is charged to its cause: %t; is listed: %t", kind, function, charged, listed)
		}
	}
	for _, name := range []string{"MainThread", "the releaser of a wait", "QueueFeederThread"} {
		if !slices.ContainsFunc(r.Threads, func(thread report.Thread) bool { return thread.Name == name }) {
			t.Errorf("no thread is named %q", name)
		}
	}
}

func TestPythonWaits(t *testing.T) {
	prepareProbe(t)
	testenv.EachPython(t, func(t *testing.T, python string) { expectPythonWaits(t, python, "fork") })
	for _, method := range []string{"spawn", "forkserver"} {
		t.Run(method, func(t *testing.T) { expectPythonWaits(t, testenv.DebianPython(t), method) })
	}
}

func TestPythonGIL(t *testing.T) {
	prepareProbe(t)
	t.Setenv("PYTHON_GIL", "1") // for the free-threaded builds
	testenv.EachPython(t, func(t *testing.T, python string) {
		trace, _ := recorded(t, python, "-s", "testdata/python/gil.py")
		r := reportOf(t, trace)
		waited := map[string]float64{}
		for _, row := range r.Blame {
			if row.Kind == "gil" && !strings.Contains(row.Note, "waking") || row.Kind == "condition" || row.Kind == "mutex" {
				waited[row.Kind+" "+row.Function] += row.Wait
			}
		}
		if waited["gil parse"] <= waited["gil compress"] || waited["condition parse"]+waited["mutex parse"] > 0 {
			t.Errorf("the waits are charged to %v", waited)
		}
		if locks := slices.DeleteFunc(r.Objects, func(o report.Object) bool { return o.Kind != "gil" }); len(locks) != 1 {
			t.Errorf("the GIL is %+v", locks)
		}
		if !slices.ContainsFunc(r.Profile, func(c report.Cost) bool { return c.Function == "compress" && strings.Contains(c.Native, "deflate") }) {
			t.Errorf("no row has compress in deflate: %+v", r.Profile)
		}
		for _, change := range [][]string{{"--no-lock", "gil"}, {"--cut", "parse=50%"}} {
			var answer struct{ Changes []struct{ Seconds float64 } }
			check(t, json.Unmarshal(output(t, "holdup", "whatif", "--json", change[0], change[1], trace), &answer))
			if len(answer.Changes) != 1 || answer.Changes[0].Seconds == 0 {
				t.Errorf("%v changes %+v", change, answer.Changes)
			}
		}
		if folded := string(output(t, "holdup", "export", "--format", "folded", "-o", "-", trace)); !strings.Contains(folded, "Thread.run;work;parse") {
			t.Errorf("the export lacks the frames:\n%s", folded)
		}
	})
}

func TestPythonBlockedEventLoop(t *testing.T) {
	prepareProbe(t)
	testenv.EachPython(t, func(t *testing.T, python string) {
		hints := analyzed(t, python, "-I", "testdata/python/loop.py").Hints
		expectMention(t, hints, "fetch, loop.py:8 blocked asyncio's event loop 1 time")
		expectMention(t, hints, "resize, loop.py:13 blocked asyncio's event loop 1 time")
	})
}

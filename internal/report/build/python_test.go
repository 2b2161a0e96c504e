package build_test

import (
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/tracetest"
)

const (
	script    = "/app/train.py:(module)"
	standard  = "/usr/lib/python3.12/"
	installed = "/venv/lib/python3.12/site-packages/"
	inThread  = standard + "threading.py:Thread._bootstrap>" + standard + "threading.py:Thread.run"
	importing = standard + "importlib/_bootstrap.py:_find_and_load"
)

func TestPythonBlameLandsOnTheUsersCode(t *testing.T) {
	for _, c := range []struct{ stack, function, native, note string }{
		{inThread + ">/app/index.py:rebuild>python:zlib_compress>libz:deflate>libz:longest_match>libc:memcpy", "rebuild", "deflate", "in libz's deflate"},
		{script + ">/app/index.py:load>" + standard + "json/__init__.py:loads>" + standard + "json/decoder.py:decode>python:scan", "load", "", "in json's loads"},
		{script + ">" + installed + "pandas/core/frame.py:apply>/app/index.py:score>python:PyNumber_Add", "score", "", ""},
		{inThread + ">" + installed + "torch/utils/pin.py:pin>" + standard + "copy.py:copy", "pin", "", "in copy's copy"},
		{inThread + ">" + standard + "logging/handlers.py:monitor>" + standard + "queue.py:Queue.get", "monitor", "", "in queue's Queue.get"},
		{script + ">" + importing + ">" + installed + "numpy/__init__.py:(module)>" + importing + ">" + installed + "numpy/lib/x.py:(module)", "<import>", "", "importing numpy"},
		{"python:Py_RunMain>python:Py_FinalizeEx>python:collect>libc:free", "Py_FinalizeEx", "", ""},
		{script + ">" + importing + ">/app/tables.py:(module)>/app/tables.py:fill", "fill", "", ""},
	} {
		run, main := tracetest.New(64)
		waiter := main.Create("worker")
		main.Work(c.stack, 10).Release("heap", script).Pass(0).Exit()
		waiter.Wait(format.WaitLock, "heap", inThread+">/app/index.py:look_up", 10).Finish()
		r := analyze(t, run)
		wantBlame(t, r, rows{"lock " + c.function: {10, 10}})
		equal(t, "native", []string{r.Blame[0].Native, r.Profile[0].Native}, []string{c.native, c.native})
		equal(t, "note", r.Blame[0].Note, strings.TrimPrefix(c.note+"; others wait in look_up, index.py:7", "; "))
	}
}

func TestPythonWaitsAreNamedByTheOutermostCall(t *testing.T) {
	const threading, queues = ">" + standard + "threading.py:", ">" + standard + "multiprocessing/queues.py:"
	for _, c := range []struct {
		recorded    format.WaitKind
		stack, want string
	}{
		{format.WaitCondition, threading + "Condition.wait", "condition"},
		{format.WaitCondition, ">" + standard + "queue.py:Queue.get" + threading + "Condition.wait", "queue"},
		{format.WaitLock, ">" + standard + "queue.py:Queue.get" + threading + "Condition.__enter__", "lock"},
		{format.WaitCondition, ">" + standard + "multiprocessing/pool.py:ApplyResult.wait" + threading + "Event.wait" + threading + "Condition.wait", "future"},
		{format.WaitProcessLock, queues + "Queue.get", "process-queue"},
		{format.WaitCondition, queues + "Queue.get>/app/index.py:unpickle" + threading + "Condition.wait", "condition"},
	} {
		run, main := tracetest.New(64)
		waiter := main.Create("worker")
		main.Work(script, 10).Release("heap", script).Pass(0).Exit()
		waiter.Wait(c.recorded, "heap", "/app/index.py:take"+c.stack, 10).Finish()
		equal(t, c.stack, analyze(t, run).Blame[0].Kind, c.want)
	}
}

func TestOneWaitForTheGILSpansItsHolders(t *testing.T) {
	run, main := tracetest.New(64)
	second, third := main.Create("worker"), main.Create("worker")
	main.Take("gil").Work(script+">/app/a.py:parse", 6).Release("gil", script).Work(script+">/app/a.py:compress", 4).Exit()
	second.Wait(format.WaitGIL, "gil", inThread, 6).Take("gil").Work(inThread+">/app/a.py:score", 4).Release("gil", inThread).Finish()
	third.Wait(format.WaitGIL, "gil", inThread, 10).Finish()
	r := analyze(t, run)
	wantBlame(t, r, rows{"gil parse": {12, 12}, "gil score": {4, 4}})
	equal(t, "object", r.Objects[0].Name, "the interpreter's lock")
}

func TestCodeThatBlocksTheEventLoop(t *testing.T) {
	const loop = script + ">" + standard + "asyncio/runners.py:run>" + standard + "asyncio/base_events.py:BaseEventLoop._run_once"
	const task = loop + ">" + standard + "asyncio/events.py:Handle._run>/app/server.py:"
	run, main := tracetest.New(64)
	gap := func(milliseconds uint64) { main.Emit(format.LoopGap{Micros: milliseconds * 1000}) }
	main.Block(format.WaitSleep, task+"fetch", 300).Work(task+"render", 10)
	gap(310)
	main.Work(task+"resize", 100).Block(format.WaitFile, task+"resize", 20)
	gap(120)
	main.Block(format.WaitSleep, task+"fetch", 200)
	gap(200)
	main.Work(task+"yields_often", 400).Work(task+"brief", 30)
	gap(30)
	main.Work(script+">/app/server.py:between_loops", 500)
	gap(500)
	main.Exit()
	equal(t, "hints", analyze(t, run).Hints, []string{
		"fetch, server.py:5 blocked asyncio's event loop 2 times, for up to 300 ms, while asleep. Await an asynchronous call instead, or use asyncio.to_thread",
		"resize, server.py:6 blocked asyncio's event loop 1 time, for up to 120 ms, while computing. Move that work to a process pool, with run_in_executor",
	})
}

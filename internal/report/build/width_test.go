package build_test

import (
	"fmt"
	"strings"
	"testing"

	kept "holdup/internal/export/part"
	"holdup/internal/format"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/report/text"
	"holdup/internal/tracetest"
)

func printed(t *testing.T, r *report.Report) string {
	t.Helper()
	var out strings.Builder
	if err := text.Write(&out, r, text.Options{Dir: "app.trace"}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func wantText(t *testing.T, r *report.Report, want string) {
	t.Helper()
	if got := printed(t, r); !strings.Contains(strings.Join(strings.Fields(got), " "), want) {
		t.Errorf("the report lacks %q:\n%s", want, got)
	}
}

func park(thread *tracetest.Thread, in string) {
	thread.Begin(tracetest.Wait{Kind: condition, On: "queue", In: in})
}

// All threads start in one function here, as those of Python, the JVM and std::thread do.
func TestUnusedPoolClaimsNoCoreAndNoRow(t *testing.T) {
	run, main := tracetest.New(64)
	for range 14 {
		park(main.Create("start").Unsampled(0.1), "start>blas_server")
	}
	main.Create("start").Work("start>solve", 100).Finish()
	main.Work("main>solve", 100).Exit()
	r := analyzeAsUsual(t, run, build.Options{Slowest: 5})
	equal(t, "width, objects and slowest", [3]int{r.Width, len(r.Objects), len(r.Slowest)}, [3]int{2, 0, 0})
	wantBlame(t, r, rows{})
	equal(t, "a parked thread", []any{r.Threads[1].Parked, ms(r.Threads[1].Blocked)}, []any{true, 99.9})
	wantText(t, r, "14 threads in blas_server had next to no work, so no cores are counted for them.")
}

func TestLoggerThatIsWokenOftenHidesNoLossAndAddsNone(t *testing.T) {
	run, main := tracetest.New(64)
	logger := main.Create("logger")
	main.Create("worker").Work("worker", 2500).Finish()
	for range 5000 { // more waits than are surveyed
		main.Unsampled(0.5).Sample("main>solve").Unsampled(0.5).Release("lines", "main>log")
		logger.Wait(semaphore, "lines", "logger", 0.99).Unsampled(0.01)
	}
	main.Exit()
	r := analyzeAsUsual(t, run)
	equal(t, "width, leading row and waiting", fmt.Sprint(r.Width, " ", r.Blame[0].Kind, " ", r.Wait), "2 serial 0")
}

func TestStarvedPoolCounts(t *testing.T) {
	run, main := tracetest.New(64)
	var pool []*tracetest.Thread
	for range 7 {
		pool = append(pool, main.Create("consumer"))
	}
	for i, consumer := range pool {
		main.Work("main>produce", 20).Release("queue", "main")
		park(consumer.Wait(condition, "queue", "consumer", float64(20*(i+1))).Work("consumer>consume", 2), "consumer")
	}
	main.Work("main>produce", 2).Exit()
	r := analyzeAsUsual(t, run)
	equal(t, "width, pools and leading row", fmt.Sprint(r.Width, len(r.Parked), r.Blame[0].Function), "8 0produce")
}

func TestPoolWhoseWorkAllWentToOneThreadCounts(t *testing.T) {
	run, main := tracetest.New(64)
	for range 3 {
		park(main.Create("worker"), "worker>take")
	}
	busy := main.Create("worker").Work("worker>task", 100).TimeOut(condition, "queue", "worker>take", 0.01).Finish()
	main.Join(busy).Exit()
	equal(t, "width", analyzeAsUsual(t, run).Width, 4)
}

func TestThreadsAtABarrierCountHoweverLittleTheyDo(t *testing.T) {
	for _, kind := range []format.WaitKind{barrier, condition} {
		run, main := tracetest.New(64)
		quick, slow := main.Create("worker"), main.Create("worker").Work("worker>step", 100)
		quick.Wait(kind, "meeting", "worker>meet", 100).Finish()
		if kind == barrier {
			slow.Wait(barrier, "meeting", "worker>meet", 0)
		} else {
			slow.Broadcast("meeting", "worker>meet")
		}
		main.Join(slow.Finish()).Exit()
		equal(t, "lost at a "+kind.String(), ms(analyzeAsUsual(t, run).Lost), 100)
	}
}

func TestThreadParkedOnAMutexForGoodDoesNotCount(t *testing.T) {
	// Without clients, the thread's start is a large share of all work.
	for _, start := range []float64{0, 0.1, 0.6} {
		run, main := tracetest.New(64)
		main.Take("gate").Create("io").Unsampled(start).Begin(tracetest.Wait{Kind: mutex, On: "gate", In: "io", Holder: main})
		main.Work("main", 1).Block(format.WaitPoll, "main>serve", 200).Exit()
		r := analyzeAsUsual(t, run)
		equal(t, fmt.Sprint("cores and lost after a start of ", start), [2]float64{r.Cores, r.Lost}, [2]float64{1, 0})
	}
}

func TestJoinerOfAParkedThreadLeavesTheLossToTheWorkers(t *testing.T) {
	run, launcher := tracetest.New(64)
	main := launcher.Create("java_main")
	main.Create("worker").Wait(condition, "monitor", "worker", 50).Work("worker>update", 50).Release("done", "worker").Finish()
	main.Create("worker").Work("worker>update", 50).Release("monitor", "worker").Work("worker>parse", 50).Finish()
	launcher.Join(main.Wait(condition, "done", "java_main", 100).Finish()).Exit()
	r := analyzeAsUsual(t, run)
	equal(t, "leading row", fmt.Sprint(r.Blame[0].Kind, " ", ms(r.Blame[0].Lost), " of ", ms(r.Lost)), "condition 50 of 50")
}

func TestMainThreadThatOnlyAwaitsResultsClaimsNoCoreAndKeepsItsRow(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("worker").Work("worker>solve", 100).Release("result", "worker").Finish()
	main.Wait(condition, "result", "main>get", 100).Exit()
	r := analyzeAsUsual(t, run)
	equal(t, "width", r.Width, 1)
	wantBlame(t, r, rows{"condition solve": {100, 0}})
}

func TestManySmallPoolsAreNotAllLeftOut(t *testing.T) {
	run, main := tracetest.New(64)
	for stage := range 30 {
		name := "stage" + strings.Repeat("i", stage)
		park(main.Create(name).Work(name, 10), name)
	}
	main.Work("main", 100).Exit()
	equal(t, "width", analyzeAsUsual(t, run).Width, 31-8)
}

func TestParkedSleeperIsBlamedOnlyIfNobodyElseCanBe(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("ticker").Block(format.WaitSleep, "ticker", 150).Finish()
	main.Work("main", 50).Block(format.WaitSleep, "main>back_off", 50).Finish()
	wantBlame(t, analyzeAsUsual(t, run), rows{"sleep back_off": {0, 50}, "sleep ticker": {0, 50}})
}

// twoPrograms runs a program whose two threads take turns at a lock, beside a much busier one.
func twoPrograms() *tracetest.Run {
	run, shell := tracetest.New(64)
	server, load := shell.Spawn("./server"), shell.Spawn("./load")
	other := server.Create("helper").Wait(mutex, "table", "helper>update", 10).Work("helper>update", 10).Finish()
	server.Take("table").Work("main>rebuild", 10).Release("table", "main>rebuild").Work("main>reply", 10).Join(other).Exit()
	load.Work("main>generate", 1000).Exit()
	shell.Reap(server).Reap(load).Exit()
	return run
}

func choosing(t *testing.T, process, thread string) build.Options {
	t.Helper()
	choice := kept.All()
	for list, value := range map[*kept.List]string{&choice.Processes: process, &choice.Threads: thread} {
		if value == "" {
			continue
		}
		if err := list.Set(value); err != nil {
			t.Fatal(err)
		}
	}
	return build.Options{Choose: choice.Choose}
}

func TestChosenProcessIsReportedAsTheWholeProgram(t *testing.T) {
	for _, name := range []string{"server", "./server", "1000", "ser*", "erve"} {
		r := analyzeAsUsual(t, twoPrograms(), choosing(t, name, ""))
		wantBlame(t, r, rows{"mutex rebuild": {10, 10}})
		equal(t, "profile", byFunction(r.Profile), map[string]float64{"rebuild": 10, "reply": 10, "update": 10})
		equal(t, "processes, threads and width", [3]int{len(r.Processes), len(r.Threads), r.Width}, [3]int{1, 2, 2})
		wantText(t, r, "That is for the chosen 2 threads, without the other 2.")
	}
}

func TestChosenThreadsWaitsAreFollowedIntoTheOthers(t *testing.T) {
	for _, name := range []string{"helper", "2", "1001"} {
		wantBlame(t, analyzeAsUsual(t, twoPrograms(), choosing(t, "", name)), rows{"mutex rebuild": {10, 10}})
	}
	run, main := tracetest.New(64)
	main.Create("spinner").Block(format.WaitYield, "spinner", 50).Work("spinner", 50).Finish()
	main.Work("main>prepare", 50).Work("main", 50).Exit()
	wantBlame(t, analyzeAsUsual(t, run, choosing(t, "", "spinner")), rows{"yield prepare": {50, 50}})
}

func TestChoiceThatMatchesNothingSaysWhatWould(t *testing.T) {
	dir := twoPrograms().Write(t, t.TempDir())
	for want, options := range map[string]build.Options{
		`"nginx" is no process of the trace: give --process a pid, a part of a command, or one of app, server, load`: choosing(t, "nginx", ""),
		`"helper" is no thread to report on`: choosing(t, "load", "helper"),
	} {
		if _, err := build.FromDir(t.Context(), dir, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, and not %q", err, want)
		}
	}
}

func TestAThreadThatPassesEachResultOnCounts(t *testing.T) {
	run, main := tracetest.New(64)
	relay, root := main.Create("relay"), main.Create("root")
	for range 5 {
		root.Work("root>compute", 10).Release("computed", "root")
		relay.Wait(semaphore, "computed", "relay", 10).Release("relayed", "relay")
		main.Wait(semaphore, "relayed", "main", 10)
	}
	relay.Finish()
	root.Finish()
	main.Exit()
	r := analyzeAsUsual(t, run)
	// The main thread only awaits the results, so the relay and the root are the two that count.
	equal(t, "whether main and the relay are parked, and the width", []any{r.Threads[0].Parked, r.Threads[1].Parked, r.Width}, []any{true, false, 2})
	equal(t, "leading row", []any{r.Blame[0].Function, ms(r.Blame[0].Wait)}, []any{"compute", 100.0})
}

package build_test

import (
	"fmt"
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

// wantCauses takes each cause, in order, as "kind name: lost saving", in milliseconds. A missing saving is "-".
func wantCauses(t *testing.T, r *report.Report, want ...string) {
	t.Helper()
	var got []string
	for _, cause := range r.Causes {
		saving := "-"
		if cause.Saving != nil {
			saving = fmt.Sprint(ms(*cause.Saving))
		}
		got = append(got, fmt.Sprintf("%s %s: %v %s", cause.Kind, cause.Name, ms(cause.Lost), saving))
	}
	equal(t, "causes", got, want)
}

func wantWords(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q lacks %q", text, word)
		}
	}
}

// serially runs a script on one thread of two, and then lets both work.
func serially(script func(main *tracetest.Thread)) *tracetest.Run {
	run, main := tracetest.New(2)
	script(main)
	worker := main.Create("worker").Work("worker>solve", 200).Finish()
	main.Work("main>solve", 200).Join(worker).Exit()
	return run
}

func planning(main *tracetest.Thread) {
	for i := range 30 {
		main.Work(fmt.Sprint("main>plan>step", i), 4)
	}
	main.Work("main>read>parse", 40)
}

func TestSmallCalleesBecomeTheirCaller(t *testing.T) {
	r := analyze(t, serially(planning))
	wantCauses(t, r, "serial plan: 120 60", "serial parse: 40 20")
	wantWords(t, r.Causes[0].Note, "spread over 30 functions", "before the first thread started")
	equal(t, "the leading blame row", r.Blame[0].Function, "parse")
}

func TestLargeCalleeIsACauseBesideItsCaller(t *testing.T) {
	r := analyze(t, serially(func(main *tracetest.Thread) {
		for i := range 20 {
			main.Work(fmt.Sprint("main>plan>step", i), 4)
		}
		main.Work("main>plan>sort", 20)
	}))
	wantCauses(t, r, "serial plan: 80 40", "serial sort: 20 10")
	wantWords(t, r.Causes[0].Note, "Its time in sort is listed apart")
}

func TestHelperIsOneCauseWithTheCallerThatMatters(t *testing.T) {
	r := analyze(t, serially(func(main *tracetest.Thread) {
		main.Work("main>flush>xfree", 80).Work("main>load>xfree", 12).Work("main>save>xfree", 8)
	}))
	wantCauses(t, r, "serial xfree called from flush: 100 50")
}

func TestHelperWithoutAMainCallerKeepsItsName(t *testing.T) {
	r := analyze(t, serially(func(main *tracetest.Thread) { main.Work("main>flush>xfree", 55).Work("main>load>xfree", 45) }))
	wantCauses(t, r, "serial xfree: 100 50")
}

func TestAdviceOnACommandFitsWhenItStarted(t *testing.T) {
	wantWords(t, analyzeAsUsual(t, building()).Causes[0].Advice, "Start it earlier")
	run, main := tracetest.New(2)
	slow, quick := main.Spawn("gcc\x00big.c").Work("main", 300).Exit(), main.Spawn("gcc\x00a.c").Work("main", 100).Exit()
	main.Reap(quick).Reap(slow).Exit()
	wantWords(t, analyzeAsUsual(t, run).Causes[0].Advice, "let it use more cores")
}

func TestRecursionCountsOnce(t *testing.T) {
	r := analyze(t, serially(func(main *tracetest.Thread) {
		main.Work("main>walk", 30).Work("main>walk>walk", 30).Work("main>walk>walk>walk", 40)
	}))
	wantCauses(t, r, "serial walk: 100 50")
}

func TestPreemptionIsACauseApartFromTheCode(t *testing.T) {
	run, main := tracetest.New(2)
	worker := main.Create("worker").Wait(semaphore, "ready", "worker", 102).Work("worker>solve", 100).Finish()
	main.Work("main>load", 60).Preempt("main>load", 40).Release("ready", "main").Work("main>solve", 100).Join(worker).Exit()
	r := analyze(t, run)
	wantCauses(t, r, "semaphore load: 62 31", "off-cpu <preempted>: 80 -")
	wantWords(t, r.Causes[1].Note, "no fault of this program")
}

func TestNoiseIsNoCause(t *testing.T) {
	r := analyze(t, serially(func(main *tracetest.Thread) { main.Work("main>plan", 200).Work("main>greet", 2) }))
	wantCauses(t, r, "serial plan: 200 100")
}

func TestCausesGoByWhatTheirFixSaves(t *testing.T) {
	// Without the lock, the holder would take as long as ever.
	run, main := tracetest.New(2)
	main.Work("main>read", 40)
	worker := main.Create("worker").Wait(mutex, "lock", "worker>get", 100).Work("worker>solve", 50).Finish()
	main.Take("lock").Work("main>rehash", 100).Release("lock", "main>rehash").Work("main>solve", 50).Join(worker).Exit()
	r := analyze(t, run)
	wantCauses(t, r, "serial read: 40 20", "mutex rehash: 100 0")
	wantWords(t, r.Causes[1].Note, "the mutex lock", "The waits were in get")
	wantWords(t, r.Causes[1].Advice, "Removing the lock would not help")
}

func TestLockHeldAcrossABlockedCallIsACause(t *testing.T) {
	run, main := tracetest.New(2)
	worker := main.Create("worker").Wait(mutex, "log_lock", "worker>note", 100).Work("worker>solve", 100).Finish()
	main.Take("log_lock").Work("main>append", 20).Block(format.WaitSleep, "main>append", 80).Release("log_lock", "main>append").Work("main>solve", 100)
	main.Join(worker).Exit()
	r := analyze(t, run)
	held := r.Causes[0]
	equal(t, "the cause", [3]string{held.Name, held.Function, held.HeldAcross}, [3]string{"log_lock held across a wait in append", "append", "sleep"})
	wantWords(t, held.Note+held.Advice, "its holder was asleep", "Release the lock before that wait")
}

func TestLockHeldWhileWaitingForAThreadIsACause(t *testing.T) {
	run, main := tracetest.New(4)
	loader := main.Create("loader").Work("loader>decode", 100).Release("ready", "loader").Finish()
	worker := main.Create("worker").Wait(mutex, "cache_lock", "worker>get", 100).Work("worker>solve", 50).Finish()
	main.Take("cache_lock").Wait(semaphore, "ready", "main>fill", 100).Release("cache_lock", "main>fill").Work("main>solve", 50)
	main.Join(loader).Join(worker).Exit()
	names := map[string]float64{}
	for _, cause := range analyze(t, run).Causes {
		names[cause.Name] = ms(cause.Lost)
	}
	if names["cache_lock held while waiting for decode"] != 100 || names["decode"] != 100 {
		t.Errorf("the causes are %v", names)
	}
}

// building compiles two small files at once, and then a large one. Each compiler runs cc1 in a child.
func building() *tracetest.Run {
	run, main := tracetest.New(2)
	compile := func(file string, milliseconds int) *tracetest.Thread {
		driver := main.Spawn("gcc\x00-c\x00" + file)
		return driver.Reap(driver.Spawn("cc1\x00"+file).Work("main>xrealloc", milliseconds).Exit()).Exit()
	}
	a, b := compile("a.c", 100), compile("b.c", 100)
	main.Reap(a).Reap(b)
	main.Reap(compile("big.c", 300)).Exit()
	return run
}

func TestBuildNamesItsCommand(t *testing.T) {
	r := analyzeAsUsual(t, building())
	wantCauses(t, r, "child gcc -c big.c: 300 150")
	equal(t, "the command and function", [2]string{r.Causes[0].Command, r.Causes[0].Function}, [2]string{"gcc -c big.c", ""})
	equal(t, "the commands", r.Commands, []report.CommandCost{{Command: "gcc -c big.c", Seconds: 0.3}, {Command: "gcc -c a.c", Seconds: 0.1}, {Command: "gcc -c b.c", Seconds: 0.1}})
	equal(t, "the hints", r.Hints, []string{})
}

func TestManyShortCommandsBecomeTheirProgram(t *testing.T) {
	run, main := tracetest.New(2)
	for i := range 300 {
		main.Reap(main.Spawn(fmt.Sprint("gcc\x00", i, ".c")).Work("main>parse", 2).Exit())
	}
	main.Exit()
	wantCauses(t, analyzeAsUsual(t, run, build.Options{Cores: 2}), "child gcc: 600 300")
}

func TestOwnProgramInAScriptKeepsItsFunction(t *testing.T) {
	run, main := tracetest.New(2)
	main.Reap(main.Spawn("/bin/sh\x00-c\x00./convert a >b").Work("main>decode", 100).Exit()).Exit()
	r := analyzeAsUsual(t, run, build.Options{Cores: 2})
	equal(t, "the cause", [2]string{r.Causes[0].Name, r.Causes[0].Command}, [2]string{"decode", "./convert a >b"})
}

func TestTransferNamesItsCall(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	for _, rank := range ranks {
		rank.Work("main>solve", 10).Allreduce("main>residual", 20)
	}
	tracetest.Finalize(ranks)
	cause := analyze(t, run).Causes[0]
	equal(t, "the cause", cause.Kind+" "+cause.Name, "transfer residual")
	wantWords(t, cause.Note, "The call is MPI_Allreduce.")
}

func TestTopDownAndLinesDivideTheTime(t *testing.T) {
	r := analyze(t, serially(planning), build.Options{TopDown: true, Lines: true})
	var branches []string
	for _, branch := range r.TopDown {
		if !strings.HasPrefix(branch.Name, "step") {
			branches = append(branches, fmt.Sprintf("%d %s %v %v", branch.Depth, branch.Name, ms(branch.Lost), ms(branch.CPU)))
		}
	}
	equal(t, "the tree", branches, []string{"0 main 160 360", "1 plan 120 120", "1 read 40 40", "2 parse 40 40", "1 solve 0 200", "0 worker 0 200", "1 solve 0 200"})
	equal(t, "the lines", byFunction(r.Lines), byFunction(r.Profile))
}

func TestAllObjectsAreListedOnRequest(t *testing.T) {
	run, main := tracetest.New(2)
	worker := main.Create("worker")
	for i := range 30 {
		lock := fmt.Sprint("lock", i)
		main.Take(lock).Work("main>hold", 2).Release(lock, "main>hold")
		worker.Wait(mutex, lock, "worker", 2)
	}
	main.Join(worker.Finish()).Exit()
	equal(t, "the objects", [2]int{len(analyze(t, run).Objects), len(analyze(t, run, build.Options{AllObjects: true}).Objects)}, [2]int{20, 30})
}

func TestRanksHaveTheirCores(t *testing.T) {
	run, ranks := tracetest.NewBoundJob(2)
	tracetest.Finalize(ranks)
	m := analyze(t, run).MPI
	equal(t, "the cores", [2]string{m.Ranks[0].CPUs, m.Ranks[1].CPUs}, [2]string{"0", "1"})
}

func TestLockHeldWhileWaitingForTheGPUIsACause(t *testing.T) {
	run, main, stream := onGPU()
	worker := main.Create("worker").Wait(mutex, "model_lock", "worker>get", 100).Work("worker>solve", 50).Finish()
	main.Take("model_lock").Launch(stream, "main>infer", "attention", 100).SyncStream(stream, "main>infer").Release("model_lock", "main>infer")
	main.Work("main>solve", 50).Join(worker).Exit()
	held := analyze(t, run).Causes[0]
	equal(t, "the cause", [2]string{held.Name, held.HeldAcross}, [2]string{"model_lock held while waiting for attention", "gpu"})
	wantWords(t, held.Note+held.Advice, "its holder waited for the GPU", "Release the lock before that wait")
}

func TestLongCommandsKeepTheirQuotes(t *testing.T) {
	for line, want := range map[string]string{
		"/bin/sh -c 'cd build/release && cmake --build . --target all && ctest --output-on-failure; echo done'":                  "sh -c 'cd build/release && cmake --build . … echo done'",
		"cc -O2 -I/opt/project/include -I/opt/project/generated '-DNAME=a b c d e f g h i j k l m n o p q r s t u v w' -c big.c": "cc … -c big.c",
		"awk -F, '{ total[$1] += $2 } END { for (name in total) print name, total[name] }'":                                      "awk … '{ total[$1] += $2 } … }'",
	} {
		equal(t, "the short command", report.ShortCommand(line), want)
	}
}

package build_test

import (
	"math"
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

// instant puts one call after another, and is too short to show in rounded figures.
const instant = 0.0001

// onGPU starts a run whose main thread has one stream.
func onGPU() (*tracetest.Run, *tracetest.Thread, *tracetest.Stream) {
	run, main := tracetest.New(64)
	return run, main, main.OpenGPU("GPU-a").NewStream()
}

// analyzeGPU also checks that each device's times add up to the run, and that all idle time is charged.
func analyzeGPU(t *testing.T, run *tracetest.Run, options ...build.Options) *report.Report {
	t.Helper()
	r := analyze(t, run, options...)
	checkGPUSums(t, r)
	return r
}

func checkGPUSums(t interface{ Errorf(string, ...any) }, r *report.Report) {
	for _, d := range r.GPU.Devices {
		if sum := d.Active() + d.Unrecorded + d.Startup + d.Ending; math.Abs(sum-r.Wall) > 1e-7 {
			t.Errorf("the times of a device add up to %v, and the run took %v: %+v", sum, r.Wall, d.GPUTimes)
		}
	}
	var charged float64
	for _, row := range r.GPU.Blame {
		charged += row.Idle
	}
	if math.Abs(charged-r.GPU.Idle) > 1e-7 {
		t.Errorf("%v of the devices' idle time is charged, of %v", charged, r.GPU.Idle)
	}
}

type times = map[string]float64

func timesOf(g report.GPUTimes) times {
	all := times{}
	for name, seconds := range (times{"busy": g.Busy, "nccl": g.Communication, "idle": g.Idle, "unrecorded": g.Unrecorded, "startup": g.Startup, "ending": g.Ending}) {
		if ms(seconds) != 0 {
			all[name] = ms(seconds)
		}
	}
	return all
}

func wantGPU(t *testing.T, r *report.Report, total, idle times) {
	t.Helper()
	equal(t, "the GPU's times", timesOf(r.GPU.GPUTimes), total)
	got := times{}
	for _, row := range r.GPU.Blame {
		if ms(row.Idle) != 0 {
			got[row.Function] = ms(row.Idle)
		}
	}
	equal(t, "the causes of its idle time", got, idle)
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q lacks %q", text, part)
		}
	}
}

func starved(rounds int) *tracetest.Run {
	run, main, stream := onGPU()
	main.Work("main>setup", 20)
	for range rounds {
		main.Work("main>prepare", 4).Launch(stream, "main>train", "_Z4stepd", 8).Work("main>decoy", 7).SyncDevice(stream.GPU, "main>item")
	}
	main.Work("main>save", 5).Exit()
	return run
}

func TestIdleGPUIsChargedToWhatRanBeforeTheLaunch(t *testing.T) {
	r := analyzeGPU(t, starved(11))
	wantGPU(t, r, times{"busy": 88, "idle": 40, "startup": 24, "ending": 5}, times{"prepare": 40})
	wantBlame(t, r, rows{"gpu step": {11, 0}})
	k := r.GPU.Kernels[0]
	equal(t, "the kernel", []any{k.Name, k.Kind, k.Calls, ms(k.Seconds), ms(k.Wait), k.Launch.Function}, []any{"step", "kernel", 11, 88.0, 11.0, "train"})
	equal(t, "threads, width, core wait and saving", []any{len(r.Threads), r.Width, ms(r.GPUWait), ms(*r.GPU.Blame[0].Saving)}, []any{1, 1, 11.0, 40.0})
	equal(t, "the profile", byFunction(r.Profile), times{"setup": 20, "prepare": 44, "decoy": 77, "save": 5})
	path := times{}
	for _, row := range r.CriticalPath {
		path[row.Function] = ms(row.Seconds)
	}
	equal(t, "the critical path", path, times{"setup": 20, "prepare": 44, "step": 88, "save": 5})
	m := r.GPU.Mistakes
	equal(t, "the mistake", []any{len(m), m[0].Kind, m[0].Function, m[0].Count, ms(m[0].Seconds)}, []any{1, report.SyncEachStep, "item", 10, 10.0})
	equal(t, "warnings", r.Warnings, []string{})
}

func TestPartOfARunCutsOperationsAndGaps(t *testing.T) {
	r := analyzeGPU(t, starved(3), build.Options{From: 30 * model.Millisecond, To: 46 * model.Millisecond})
	wantGPU(t, r, times{"busy": 10, "idle": 6}, times{"prepare": 6})
	equal(t, "calls and time", []any{r.GPU.Kernels[0].Calls, ms(r.GPU.Kernels[0].Seconds)}, []any{1, 10.0})
}

func TestIdleGPUIsFollowedToAnotherThread(t *testing.T) {
	run, main, stream := onGPU()
	loader := main.Create("loader")
	main.Launch(stream, "main", "step", 8).SyncStream(stream, "main").Release("wanted", "main").Wait(semaphore, "ready", "main>next", 5)
	main.Launch(stream, "main", "step", 8).SyncStream(stream, "main").Exit()
	loader.Wait(semaphore, "wanted", "loader", 8).Work("loader>decode", 5).Release("ready", "loader").Wait(semaphore, "wanted", "loader", 8)
	r := analyzeGPU(t, run)
	wantGPU(t, r, times{"busy": 16, "idle": 5}, times{"decode": 5})
	wantIn(t, r.GPU.Blame[0].Note, "in another thread", "(semaphore) in next")
	for _, row := range r.Blame {
		if row.Function == "step" && row.Lost != 0 {
			t.Errorf("a core was lost to a kernel: %+v", row)
		}
	}
}

func TestIdleGPUIsFollowedThroughALockAndAPipeToOtherProcesses(t *testing.T) {
	run, main, stream := onGPU()
	main.Channel(spec.PrivateChannel, "batches")
	pinner := main.Create("pin").Take("gil").Wait(format.WaitPipe, "batches", "pin>get", 12).Wait(format.WaitPipe, "batches", "pin>get", 8)
	pinner.Release("gil", "pin").Finish()
	for _, length := range []int{12, 20} {
		main.Spawn("worker").Channel(spec.PrivateChannel, "batches").Work("main>augment", length).Release("batches", "main>put").Exit()
	}
	main.Launch(stream, "main", "step", 2).Wait(mutex, "gil", "main>next", 20).Launch(stream, "main", "step", 2).SyncStream(stream, "main").Exit()
	r := analyzeGPU(t, run)
	wantGPU(t, r, times{"busy": 4, "idle": 18}, times{"augment": 18})
	wantIn(t, r.GPU.Blame[0].Note, "in 2 other processes", "(mutex) in next")
}

func TestIdleGPUIsChargedToABlockedCallAndToLatency(t *testing.T) {
	run, main, stream := onGPU()
	stream.Latency = 1
	main.Launch(stream, "main>go", "step", 2).SyncStream(stream, "main").Block(format.WaitFile, "main>load", 6)
	main.Launch(stream, "main>go", "step", 2).SyncStream(stream, "main").Exit()
	r := analyzeGPU(t, run)
	wantGPU(t, r, times{"busy": 4, "idle": 7, "startup": 1}, times{"load": 6, "go": 1})
	wantIn(t, r.GPU.Blame[0].Note, "blocked on a file")
	wantIn(t, r.GPU.Blame[1].Note, "from the launch")
}

func TestWaitIsFollowedThroughStreamsToTheKernel(t *testing.T) {
	for name, wait := range map[string]func(main *tracetest.Thread, second *tracetest.Stream, event tracetest.GPUEvent){
		"by an event": func(main *tracetest.Thread, second *tracetest.Stream, event tracetest.GPUEvent) {
			main.StreamWait(second, event).Launch(second, "main", "small", 1).SyncStream(second, "main")
		},
		"with nothing queued behind the event": func(main *tracetest.Thread, second *tracetest.Stream, event tracetest.GPUEvent) {
			main.StreamWait(second, event).SyncStream(second, "main").Launch(second, "main", "small", 1).SyncEvent(main.RecordEvent(second), "main")
		},
		"by the default stream's rule": func(main *tracetest.Thread, second *tracetest.Stream, event tracetest.GPUEvent) {
			second.HoldBack(event)
			main.Launch(second, "main", "small", 1).SyncStream(second, "main")
		},
		"in a call that does not say for what": func(main *tracetest.Thread, second *tracetest.Stream, event tracetest.GPUEvent) {
			main.StreamWait(second, event).Launch(second, "main", "small", 1).Unsampled(instant).FreeGPUMemory(second.GPU, "main")
		},
	} {
		t.Run(name, func(t *testing.T) {
			run, main, first := onGPU()
			wait(main.Launch(first, "main", "slow", 10), first.NewStream(), main.RecordEvent(first))
			main.Exit()
			r := analyzeGPU(t, run)
			wantBlame(t, r, rows{"gpu slow": {10, 0}, "gpu small": {1, 0}})
			wantGPU(t, r, times{"busy": 11}, times{})
		})
	}
}

func TestLaunchIntoAFullQueueWaitsForTheRunningKernel(t *testing.T) {
	for late, want := range map[float64]rows{0: {"gpu long": {30, 0}}, 20: {"gpu long": {30, 0}, "gpu feed": {20, 0}}} {
		run, main, stream := onGPU()
		main.Launch(stream, "main", "long", 30).Unsampled(instant)
		main.LaunchWhenFree(stream, "main>feed", "short", 1, main.RecordEvent(stream), late).Work("main", 1).Exit()
		wantBlame(t, analyzeGPU(t, run), want)
	}
}

func TestInterruptedLoopOfQueriesWaitsForTheRunningKernel(t *testing.T) {
	run, main, stream := onGPU()
	main.Launch(stream, "main", "first", 10).Launch(stream, "main", "second", 20).Work("main", 1)
	for _, milliseconds := range []float64{4, 14, 9} {
		main.BeginGPUWait("cudaEventQuery", "main").Unsampled(milliseconds).Emit(format.End{}).Work("main", 1)
	}
	main.Exit()
	wantBlame(t, analyzeGPU(t, run), rows{"gpu first": {8, 0}, "gpu second": {19, 0}})
}

func TestDeviceWaitGoesToTheStreamThatEndsLast(t *testing.T) {
	run, main, first := onGPU()
	main.Launch(first, "main", "short", 4).LaunchGraph(first.NewStream(), "main", "long", 3, 3, 3).SyncDevice(first.GPU, "main").Exit()
	r := analyzeGPU(t, run)
	wantBlame(t, r, rows{"gpu long": {9, 0}})
	wantGPU(t, r, times{"busy": 9}, times{})
	equal(t, "operations and streams", []int{r.GPU.Operations, r.GPU.Devices[0].Streams}, []int{4, 2})
}

func TestWaitingForTheGPULosesNoCoreUnlessALockIsHeld(t *testing.T) {
	run, main, stream := onGPU()
	other := main.Create("other").Pass(0).Work("other", 5).Wait(mutex, "model", "other", 5).Work("other", 10).Finish()
	main.Take("model").Launch(stream, "main", "step", 10).SyncStream(stream, "main").Release("model", "main").Work("main", 10).Join(other)
	main.Launch(stream, "main", "step", 10).SyncStream(stream, "main").Exit()
	wantBlame(t, analyzeGPU(t, run), rows{"gpu step": {20, 0}, "mutex step": {5, 5}})
}

func TestMissingRecordsAreNeverIdle(t *testing.T) {
	for name, between := range map[string]func(*tracetest.Thread, *tracetest.Stream){
		"a lost record": func(main *tracetest.Thread, s *tracetest.Stream) {
			main.LaunchLost(s, "main", "step", 10).SyncStream(s, "main")
		},
		"an untimed window": func(main *tracetest.Thread, _ *tracetest.Stream) {
			main.SetGPUState(spec.GPUCounted, 0).Work("main>launch", 8).SetGPUState(spec.GPUTimed, 500).Work("main>launch", 2)
		},
		"a pause": func(main *tracetest.Thread, _ *tracetest.Stream) {
			main.Emit(format.Window{Nanos: 8e6, Paused: 1}).Emit(format.Window{Nanos: 18e6}).Pass(10)
		},
	} {
		t.Run(name, func(t *testing.T) {
			run, main, stream := onGPU()
			between(main.Launch(stream, "main", "step", 5).SyncStream(stream, "main").Work("main>prepare", 3), stream)
			main.Launch(stream, "main", "step", 5).SyncStream(stream, "main").Exit()
			wantGPU(t, analyzeGPU(t, run), times{"busy": 10, "idle": 3, "unrecorded": 10}, times{"prepare": 3})
		})
	}
}

func TestLostRecordsAndAFarOffClockDrawWarnings(t *testing.T) {
	run, main, stream := onGPU()
	stream.Skew = -3
	main.Work("main", 5).LaunchLost(stream, "main", "step", 1).Launch(stream, "main", "step", 5).SyncStream(stream, "main").Exit()
	r := analyzeGPU(t, run)
	wantIn(t, strings.Join(r.Warnings, "\n"), "no record for 1 of its launches", "clock is up to 2.00 ms off")
	equal(t, "busy time", ms(r.GPU.Busy), 5.0)
}

func TestStandingDownLeavesTheRestUnrecorded(t *testing.T) {
	run, main, stream := onGPU()
	main.Launch(stream, "main", "step", 5).SyncStream(stream, "main").SetGPUState(spec.GPUUnrecorded, 0).Work("main>train", 20).Exit()
	wantGPU(t, analyzeGPU(t, run), times{"busy": 5, "unrecorded": 20}, times{})
}

func TestOperationWithoutALaunchHasNoCulprit(t *testing.T) {
	run, main, stream := onGPU()
	main.Launch(stream, "main", "step", 5).Work("main>decoy", 8).LaunchUnseen(stream, "step", 5).SyncStream(stream, "main").Exit()
	wantGPU(t, analyzeGPU(t, run), times{"busy": 10, "idle": 3}, times{model.Unknown: 3})
}

func TestHungProgramSaysWhichCallWaitsForWhat(t *testing.T) {
	for waited, want := range map[float64]int{3000: 1, 100: 0} {
		run, main, stream := onGPU()
		run.Manifest.Signal = 9
		main.Create("loader").Work("loader", 1).Begin(tracetest.Wait{Kind: semaphore, On: "wanted", In: "loader", Timed: true}).Die(waited - 1)
		main.Launch(stream, "main", "step", 5).LaunchLost(stream, "main", "held_back", 0).SyncStream(stream, "main")
		main.LaunchLost(stream, "main>solve", "_Z7forevermj", 1e6).LaunchLost(stream, "main", "step", 5)
		main.BeginGPUWait("cudaDeviceSynchronize", "main>finish").Die(waited - 5)
		r := analyzeGPU(t, run)
		wantGPU(t, r, times{"busy": 5, "unrecorded": waited - 5}, times{})
		equal(t, "stuck threads", len(r.Hung), want)
		for _, stuck := range r.Hung {
			equal(t, "the wait", []string{stuck.Kind, stuck.Code.Function, stuck.Object},
				[]string{"gpu", "finish", "in cudaDeviceSynchronize, for forever from solve, app.c:5 and 1 more"})
		}
	}
}

func TestProcessesShareADeviceByItsUUID(t *testing.T) {
	for uuid, want := range map[string]times{"GPU-a": {"busy": 15}, "GPU-b": {"busy": 15, "idle": 5, "startup": 5, "ending": 5}} {
		run, main, stream := onGPU()
		child := main.Spawn("other").Work("main", 5)
		own := child.OpenGPU(uuid).NewStream()
		child.Launch(own, "main", "step", 5).SyncStream(own, "main").Exit()
		main.Launch(stream, "main", "step", 5).Work("main>prepare", 10).Launch(stream, "main", "step", 5).SyncStream(stream, "main").Exit()
		r := analyzeGPU(t, run)
		equal(t, uuid, timesOf(r.GPU.GPUTimes), want)
		equal(t, "processes of the first device", len(r.GPU.Devices[0].PIDs), 3-len(r.GPU.Devices))
	}
}

func TestNCCLIsCommunicationUnlessItOverlapsWork(t *testing.T) {
	run, main, stream := onGPU()
	main.Launch(stream, "main", "step", 4).Launch(stream.NewStream(), "main", "_Z40ncclDevKernel_AllReduce_Sum_f32_RING_LLXv", 10)
	main.SyncDevice(stream.GPU, "main").Exit()
	r := analyzeGPU(t, run)
	wantGPU(t, r, times{"busy": 4, "nccl": 6}, times{})
	equal(t, "the kind", r.GPU.Kernels[0].Kind, "communication")
}

func TestRegionsCarryWhatWasLaunchedInsideThem(t *testing.T) {
	run, main, stream := onGPU()
	for range 2 {
		main.Push("nvtx", "step").Push("nvtx", "load").Work("main>read", 3).Pop("nvtx")
		main.Push("nvtx", "forward").Launch(stream, "main", "gemm", 10).Work("main", 1).Pop("nvtx").Pop("nvtx").SyncStream(stream, "main")
	}
	main.Exit()
	r := analyzeGPU(t, run)
	got := map[string][2]float64{}
	for _, region := range r.Regions {
		got[region.Name] = [2]float64{ms(region.GPU), ms(region.GPUIdle)}
	}
	equal(t, "regions", got, map[string][2]float64{"step": {20, 3}, "load": {0, 3}, "forward": {20, 0}, "cudaStreamSynchronize": {}})
	equal(t, "the culprit's region", r.GPU.Blame[0].Region, "load")
}

func TestUsualMistakesAreNamedWithTheirLines(t *testing.T) {
	kinds := func(run *tracetest.Run) map[string]string {
		found := map[string]string{}
		for _, m := range analyzeGPU(t, run).GPU.Mistakes {
			found[m.Kind] = m.Function
			wantIn(t, m.Note, m.String())
		}
		return found
	}
	for memory, want := range map[spec.GPUMemory]map[string]string{spec.PageableMemory: {report.PageableCopy: "upload"}, spec.PinnedMemory: {}} {
		run, main, stream := onGPU()
		main.Copy(stream, "main>upload", memory, spec.DeviceMemory, 5).Launch(stream, "main", "step", 10).SyncStream(stream, "main").Exit()
		equal(t, "copies", kinds(run), want)
	}
	for length, want := range map[float64]map[string]string{0.002: {report.ShortKernels: "layer"}, 0.012: {}} {
		run, main, stream := onGPU()
		stream.Latency, stream.LaunchCost = 0.009, 0.01
		for range 200 {
			main.Launch(stream, "main>layer", "add", length)
		}
		main.SyncStream(stream, "main").Exit()
		equal(t, "kernels", kinds(run), want)
	}
}

func TestLaunchIsReportedWhereTheKernelIsCalled(t *testing.T) {
	run, main, stream := onGPU()
	main.Launch(stream, "main>train>step>__device_stub__Z4stepd>cudaLaunchKernel", "step", 1)
	main.Launch(stream, "main>train>__device_stub__Z5scaled>cudaLaunchKernel", "scale", 2).SyncStream(stream, "main").Exit()
	for _, kernel := range analyzeGPU(t, run).GPU.Kernels {
		equal(t, kernel.Name, kernel.Launch.Function, "train")
	}
}

func TestKernelOutranksThePythonThatLaunchedIt(t *testing.T) {
	run, main, stream := onGPU()
	main.Launch(stream, "/app/train.py:forward>python:call", "gemm", 5).SyncStream(stream, "/app/train.py:loss").Exit()
	r := analyzeGPU(t, run)
	wantBlame(t, r, rows{"gpu gemm": {5, 0}})
	equal(t, "the launch", r.GPU.Kernels[0].Launch.Function, "forward")
}

func TestLateRankKeepsAnotherRanksGPUIdle(t *testing.T) {
	for name, c := range map[string]struct {
		second  string
		devices int
		idle    float64
	}{"own devices": {"GPU-b", 2, 12}, "a shared one": {"GPU-a", 1, 6}} {
		t.Run(name, func(t *testing.T) {
			run, ranks := tracetest.NewJob(2, 2)
			for i, rank := range ranks {
				stream := rank.OpenGPU([]string{"GPU-a", c.second}[i]).NewStream()
				rank.Allreduce("main", 0).Launch(stream, "main", "step", 4).SyncStream(stream, "main")
				rank.Work("main>checkpoint", 6*i).Allreduce("main", float64(6-6*i)).Launch(stream, "main", "step", 4).SyncStream(stream, "main")
			}
			tracetest.Finalize(ranks)
			r := analyzeGPU(t, run)
			equal(t, "devices, culprit and idle time", []any{len(r.GPU.Devices), r.GPU.Blame[0].Function, ms(r.GPU.Blame[0].Idle)}, []any{c.devices, "checkpoint", c.idle})
			equal(t, "ranks of the first device", r.GPU.Devices[0].Ranks, []int{0, 1}[:3-c.devices])
		})
	}
}

func TestFoldsKeepTheGPUsTotals(t *testing.T) {
	run := starved(11)
	dir := run.Write(t, t.TempDir())
	// The cuts lie in the start-up, in a kernel, in a gap and in the ending. Until events are dropped, nothing is lost.
	for _, cut := range []int64{10e6, 40e6, 58e6, 154e6} {
		totals, err := build.Fold(t.Context(), build.Folding{Dir: dir, StreamDir: dir, Cut: cut, Bytes: 1 << 20})
		if err != nil || totals.Write(dir) != nil {
			t.Fatal(err)
		}
		r := reportOn(t, dir)
		checkGPUSums(t, r)
		wantGPU(t, r, times{"busy": 88, "idle": 40, "startup": 24, "ending": 5}, times{"prepare": 40})
		equal(t, "calls and mistakes", []int{r.GPU.Kernels[0].Calls, len(r.GPU.Mistakes)}, []int{11, 1})
	}
}

func TestTimeAcrossACutIsUnrecorded(t *testing.T) {
	run, main, stream := onGPU()
	for range 3 {
		main.Work("main>prepare", 4).Launch(stream, "main", "step", 8).SyncStream(stream, "main")
	}
	main.Exit()
	dir := run.Write(t, t.TempDir())
	totals, err := build.Fold(t.Context(), build.Folding{Dir: dir, StreamDir: dir, Cut: 13e6, Bytes: 1 << 20})
	if err != nil || totals.Write(dir) != nil {
		t.Fatal(err)
	}
	main.Define(format.Cut{Nanos: 13e6}.At(0))
	r := reportOn(t, run.Write(t, dir))
	checkGPUSums(t, r)
	wantGPU(t, r, times{"busy": 24, "idle": 5, "unrecorded": 3, "startup": 4}, times{"prepare": 5})
}

func TestCallersShowWhereAKernelWasLaunched(t *testing.T) {
	path := analyzeGPU(t, starved(3), build.Options{Callers: "step"}).Callers[0]
	equal(t, "the launch and its time", []any{path.Frames[1].Function, ms(path.GPU)}, []any{"train", 24.0})
	equal(t, "idle time", ms(analyzeGPU(t, starved(3), build.Options{Callers: "prepare"}).Callers[0].GPUIdle), 8.0)
}

package build_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

// anyGPURun has two threads that share three streams on two devices. The threads take turns in any order, and each lets its
// own time pass first, so calls are numbered in the order of their begins, as they are in a real trace.
func anyGPURun(t *rapid.T) *tracetest.Run {
	run, main, first := onGPU()
	first.Latency = rapid.SampledFrom([]float64{0, 0.005, 0.5}).Draw(t, "latency")
	first.Skew = rapid.SampledFrom([]float64{0, 0.009, -0.009}).Draw(t, "skew")
	main.Work("main", 1)
	streams := []*tracetest.Stream{first, first.NewStream(), main.OpenGPU("GPU-b").NewStream()}
	threads := []*tracetest.Thread{main, main.Launch(first, "main", "first", 1).Create("worker")}
	events := []tracetest.GPUEvent{main.RecordEvent(first)}
	for range rapid.IntRange(0, 40).Draw(t, "steps") {
		thread := threads[0]
		if threads[1].Now() < thread.Now() {
			thread = threads[1]
		}
		stream, event := rapid.SampledFrom(streams).Draw(t, "stream"), rapid.SampledFrom(events).Draw(t, "event")
		length := rapid.SampledFrom([]float64{0, 0.002, 1, 7}).Draw(t, "length")
		switch rapid.IntRange(0, 13).Draw(t, "action") {
		case 0, 1, 2:
			thread.Work("main>host", int(length)+1)
		case 3, 4:
			thread.Launch(stream, "main>launch", rapid.SampledFrom([]string{"a", "b", "ncclKernel_c"}).Draw(t, "kernel"), length)
		case 5:
			thread.LaunchLost(stream, "main>launch", "a", length)
		case 6:
			thread.LaunchUnseen(stream, "b", length)
		case 7:
			thread.Copy(stream, "main>copy", spec.PageableMemory, spec.DeviceMemory, length)
		case 8:
			events = append(events, thread.RecordEvent(stream))
		case 9:
			thread.StreamWait(stream, event)
		case 10:
			thread.SyncEvent(event, "main>wait")
		case 11:
			thread.SyncStream(stream, "main>wait")
		case 12:
			thread.FreeGPUMemory(stream.GPU, "main>free")
		default:
			thread.Block(format.WaitFile, "main>read", length)
		}
	}
	main.Join(threads[1].Finish()).SyncDevice(first.GPU, "main").SyncDevice(streams[2].GPU, "main").Exit()
	return run
}

func TestAnyGPURunAddsUp(outer *testing.T) {
	outer.Parallel()
	rapid.Check(outer, func(t *rapid.T) {
		r, err := build.FromDir(outer.Context(), anyGPURun(t).Write(t, outer.TempDir()), build.Options{AllPools: true})
		if err != nil {
			t.Fatal(err)
		}
		checkSums(t, r)
		checkGPUSums(t, r)
		for _, row := range r.Blame {
			if row.Kind == "gpu" && row.Lost != 0 {
				t.Errorf("a wait for the GPU has lost a core: %+v", row)
			}
		}
	})
}

func TestAnyGPURunReplaysToItsLength(t *testing.T) { checkReplays(t, anyGPURun) }

func TestDenseGPURunIsExactOnTheDevice(t *testing.T) {
	const steps = 3000
	run, main, stream := onGPU()
	for step := range steps {
		main.Unsampled(0.1)
		if step%5 == 0 {
			main.Sample("main>prepare")
		}
		main.Unsampled(0.1).Launch(stream, "main>train", "step", 0.3).SyncStream(stream, "main")
	}
	main.Exit()
	r := analyzeGPU(t, run, build.Options{Allowance: 2000})
	wantGPU(t, r, times{"busy": 900, "idle": 599.8, "startup": 0.2}, times{"prepare": 599.8})
	if saving := *r.GPU.Blame[0].Saving; !r.Estimated || math.Abs(saving-0.6) > 0.03 {
		t.Errorf("estimated is %v, and the saving %v", r.Estimated, saving)
	}
}

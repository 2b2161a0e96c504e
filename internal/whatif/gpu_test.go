package whatif_test

import (
	"testing"

	"holdup/internal/format"
	"holdup/internal/tracetest"
)

func TestCutsOfHostCodeAndOfKernels(t *testing.T) {
	run, main := tracetest.New(64)
	stream := main.OpenGPU("GPU-a").NewStream()
	for range 50 {
		main.Work("main>prepare", 4).Push("nvtx", "forward").Launch(stream, "main>train", "step", 8).Pop("nvtx")
		main.Work("main>train>decoy", 6).SyncDevice(stream.GPU, "main")
	}
	main.Exit()
	tr := try(t, run)
	tr.wantCaveats(tr.want(cut("prepare", 50), 500))
	tr.want(cut("decoy", 100), 600)
	tr.want(cut("train", 100), 600) // It only launches the kernel.
	tr.wantCaveats(tr.want(cut("step", 12.5), 550))
	tr.want(cut("step", 100), 500) // The host is the slower side then.
	tr.want(cut("forward", 12.5), 550)
}

func TestAFasterHostIsHeldUpByKernelsThatItDidNotWaitFor(t *testing.T) {
	run, main := tracetest.New(64)
	stream := main.OpenGPU("GPU-a").NewStream()
	for range 50 {
		main.Launch(stream, "main", "step", 8).Work("main>slow", 10).SyncStream(stream, "main")
	}
	main.Exit()
	try(t, run).want(cut("slow", 100), 400)
}

func TestAFasterDeviceIsHeldUpByLaunchesThatItDidNotWaitFor(t *testing.T) {
	run, main := tracetest.New(64)
	stream := main.OpenGPU("GPU-a").NewStream()
	for range 50 {
		main.Work("main>feed", 6).Launch(stream, "main", "step", 10)
	}
	main.SyncStream(stream, "main").Exit()
	tr := try(t, run)
	tr.want(cut("step", 50), 305)
	tr.want(cut("feed", 50), 503)
}

func TestAFasterStreamStillWaitsForItsEvents(t *testing.T) {
	run, main := tracetest.New(64)
	first := main.OpenGPU("GPU-a").NewStream()
	second := first.NewStream()
	main.Launch(first, "main", "copy", 60).Launch(second, "main", "solve", 100).StreamWait(second, main.RecordEvent(first))
	main.Launch(second, "main", "finish", 10).SyncStream(second, "main").Exit()
	tr := try(t, run)
	tr.wantCaveats(tr.want(cut("solve", 90), 70), "gpu-overlap")
}

// A kernel often starts before its launch returns, and the two clocks are some microseconds apart.
func TestCutsHoldWhenTimesOverlapSlightly(t *testing.T) {
	for _, skew := range []float64{-0.009, 0, 0.009} {
		run, main := tracetest.New(64)
		stream := main.OpenGPU("GPU-a").NewStream()
		stream.Latency, stream.LaunchCost, stream.Skew = 0.002, 0.005, skew
		loader := main.Create("loader")
		for range 50 {
			main.Release("wanted", "main").Wait(format.WaitSemaphore, "ready", "main", 4).Unsampled(0.001)
			main.Launch(stream, "main", "step", 7.997).SyncStream(stream, "main")
			loader.Work("loader>decode", 4).Release("ready", "loader").Wait(format.WaitSemaphore, "wanted", "loader", 8)
		}
		main.Exit()
		tr := try(t, run)
		tr.wantAbout(cut("decode", 50), 500, 1)
		tr.wantAbout(cut("step", 50), 400, 1)
	}
}

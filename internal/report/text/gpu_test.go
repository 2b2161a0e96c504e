package text_test

import (
	"testing"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/report/build"
	"holdup/internal/report/text"
	"holdup/internal/tracetest"
)

// training has a loader that cannot keep up, a copy from pageable memory and a synchronisation in each step.
func training() *tracetest.Run {
	run, main := tracetest.New(8)
	stream := main.OpenGPU("GPU-a").NewStream()
	loader := main.Work("main>build_model", 50).Create("loader")
	for range 20 {
		main.Release("wanted", "main").Wait(format.WaitSemaphore, "ready", "main>next_batch", 12)
		main.Copy(stream, "main>upload", spec.PageableMemory, spec.DeviceMemory, 2).Launch(stream, "main>forward", "gemm", 5)
		main.Launch(stream, "main>backward", "reduce", 1).SyncStream(stream, "main>log_loss")
		loader.Work("loader>augment", 12).Release("ready", "loader").Wait(format.WaitSemaphore, "wanted", "loader", 8)
	}
	main.Exit()
	return run
}

func TestGPUReports(t *testing.T) {
	expectText(t, "gpu", training(), build.Options{}, text.Options{})
	expectText(t, "gpu-devices", training(), build.Options{}, text.Options{Devices: true})

	run, main := tracetest.New(8)
	stream := main.OpenGPU("GPU-a").NewStream()
	for range 10 {
		main.Launch(stream, "main>forward", "gemm", 10).Work("main>decoy", 2)
	}
	main.SyncStream(stream, "main").Exit()
	expectText(t, "gpu-busy", run, build.Options{}, text.Options{})
}

package text_test

import (
	"regexp"
	"strings"
	"syscall"
	"testing"

	"holdup/internal/diff"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/report/text"
	"holdup/internal/tracetest"
)

// training has a loader that cannot keep up, a copy from pageable memory and a synchronisation in each step.
func training(loading int) *tracetest.Run {
	run, main := tracetest.New(8)
	stream := main.OpenGPU("GPU-a").NewStream()
	loader := main.Work("main>build_model", 50).Create("loader")
	for range 20 {
		main.Release("wanted", "main").Wait(format.WaitSemaphore, "ready", "main>next_batch", float64(loading))
		main.Copy(stream, "main>upload", spec.PageableMemory, spec.DeviceMemory, 2)
		main.Push("nvtx", "forward").Launch(stream, "main>forward", "gemm", 5).Pop("nvtx")
		main.Launch(stream, "main>backward", "reduce", 1).SyncStream(stream, "main>log_loss")
		loader.Work("loader>augment", loading).Release("ready", "loader").Wait(format.WaitSemaphore, "wanted", "loader", 8)
	}
	main.Exit()
	return run
}

func TestGPUReports(t *testing.T) {
	expectText(t, "gpu", training(12), build.Options{}, text.Options{})
	expectText(t, "gpu-devices", training(12), build.Options{Callers: "gemm"}, text.Options{Devices: true, Path: true})

	run, main := tracetest.New(8)
	stream := main.OpenGPU("GPU-a").NewStream()
	for range 10 {
		main.Launch(stream, "main>forward", "gemm", 10).Work("main>decoy", 2)
	}
	main.SyncStream(stream, "main").Exit()
	expectText(t, "gpu-busy", run, build.Options{}, text.Options{})
}

func TestHungKernel(t *testing.T) {
	run, main := tracetest.New(8)
	run.Manifest.Signal = int(syscall.SIGINT)
	stream := main.OpenGPU("GPU-a").NewStream()
	main.Work("main>setup", 5).LaunchLost(stream, "main>solve", "iterate", 1e6).BeginGPUWait("cudaDeviceSynchronize", "main>finish").Die(4995)
	expectText(t, "gpu-hung", run, build.Options{}, text.Options{})
}

func TestDiffOfGPUs(t *testing.T) {
	var reports []*report.Report
	for _, loading := range []int{12, 2} {
		r, err := build.FromDir(t.Context(), training(loading).Write(t, t.TempDir()), build.Options{})
		if err != nil {
			t.Fatal(err)
		}
		reports = append(reports, r)
	}
	var got strings.Builder
	err := text.WriteDiff(&got, diff.Compare(reports[0], reports[1]), "a", "b")
	if !regexp.MustCompile(`(?s)-190 ms +GPU idle\n.*gpu idle in A[^\n]*\n[^\n]*-190 ms +augment`).MatchString(got.String()) {
		t.Errorf("%v\n%s", err, &got)
	}
}

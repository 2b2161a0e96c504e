package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"holdup/internal/format"
	"holdup/internal/format/validate"
	"holdup/internal/testenv"
)

// standIn is a directory with the stand-ins for CUDA's driver and for CUPTI, and the programs that use them.
type standIn string

const cuptiInToolkit = "toolkit/extras/CUPTI/lib64/libcupti.so.13"

func newStandIn(t *testing.T) standIn {
	t.Helper()
	prepareProbe(t)
	s := standIn(t.TempDir())
	s.build(t, "libcuda.so.1", "driver.c", "testdata/cuda/replay.c")
	s.build(t, cuptiInToolkit, "cupti.c")
	return s
}

func (s standIn) path(name string) string { return filepath.Join(string(s), name) }

// build compiles a file of testdata/cuda, and returns the path of the result.
func (s standIn) build(t *testing.T, name, source string, flags ...string) string {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	if strings.Contains(name, ".so") {
		flags = append(flags, "-shared", "-fPIC", "-Wl,-soname,"+filepath.Base(name))
	}
	if source != "driver.c" {
		flags = append(flags, s.path("libcuda.so.1"), "-Wl,-rpath,"+string(s))
	}
	output(t, slices.Concat([]string{
		testenv.Tool(t, "gcc", "gcc"), "-O1", "-g", "-Wall", "-Werror", "-pthread", "-I../../probe/cuda",
		"-o", s.path(name), filepath.Join("testdata/cuda", source),
	}, flags, []string{"-ldl"})...)
	return s.path(name)
}

// gpuRun is a recording, with what its program printed.
type gpuRun struct {
	trace, stdout string
	// events has those of all processes by kind, and names the texts that they refer to.
	events map[format.Kind][]*format.Event
	names  map[uint64]string
}

// record runs `holdup record` with these arguments. Variables may come before them.
func (s standIn) record(t *testing.T, arguments ...string) gpuRun {
	t.Helper()
	return s.recordToEnd(t, 0, arguments...)
}

// recordToEnd is record for a program that dies of a signal, if that is not 0.
func (s standIn) recordToEnd(t *testing.T, signal syscall.Signal, arguments ...string) gpuRun {
	t.Helper()
	variables := slices.IndexFunc(arguments, func(argument string) bool { return !strings.Contains(argument, "=") })
	run := gpuRun{trace: filepath.Join(t.TempDir(), "trace"), events: map[format.Kind][]*format.Event{}, names: map[uint64]string{}}
	cmd := exec.Command("holdup", append([]string{"record", "-o", run.trace}, arguments[variables:]...)...)
	cmd.Env = slices.Concat(os.Environ(), []string{"LD_LIBRARY_PATH=", "HOLDUP_CUPTI=", "CUDA_HOME=" + s.path("toolkit")}, arguments[:variables])
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if signal == 0 && err != nil || signal != 0 && cmd.ProcessState.ExitCode() != 128+int(signal) {
		t.Fatalf("%q: %v\n%s", arguments, err, &stderr)
	}
	run.stdout = strings.TrimSpace(string(stdout))
	if problems := validate.Directory(run.trace); problems != nil {
		t.Errorf("the trace is invalid: %v", problems)
	}
	paths, err := format.Streams(run.trace)
	check(t, err)
	keep := func(event *format.Event) { run.events[event.Kind] = append(run.events[event.Kind], event.Clone()) }
	for _, path := range paths {
		stream, err := format.OpenStream(path)
		check(t, err)
		stream.Definitions(keep)
		stream.Events(func(_ uint32, event *format.Event) { keep(event) })
		stream.Close()
	}
	for _, event := range run.events[format.KindName] {
		run.names[event.Name().ID] = event.Name().Text
	}
	return run
}

// expectKernels checks the names of the kernels of a run's one process, in order.
func (r gpuRun) expectKernels(t *testing.T, want ...string) {
	t.Helper()
	var names []string
	for _, event := range r.events[format.KindGPUKernel] {
		names = append(names, r.names[event.GPUKernel().Name])
	}
	if !slices.Equal(names, want) {
		t.Errorf("the kernels are %q, not %q", names, want)
	}
}

func (r gpuRun) expectPrinted(t *testing.T, want string) {
	t.Helper()
	if r.stdout != want {
		t.Errorf("the program printed %q, not %q", r.stdout, want)
	}
}

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/report"
)

// hazards is the program of that name, with its stand-in.
type hazards struct {
	standIn
	program string
}

func TestRecordingCUDA(t *testing.T) {
	cuda := newStandIn(t)
	t.Parallel()
	h := hazards{cuda, cuda.build(t, "hazards", "hazards.c")}
	for name, test := range map[string]func(*testing.T){
		"every call": h.everyCall, "full queue": h.fullQueue, "losses": h.losses, "forks": h.forks, "kill": h.kill, "hang": h.hang,
		"exits": h.exits, "signals": h.signals, "profilers": h.profilers, "search": h.search, "refusals": h.refusals,
		"modes": h.modes, "size": h.size, "size limit": h.sizeLimit, "doctor": h.doctor, "nvtx": h.nvtx, "pause": h.pause,
		"late work": h.lateWork, "bypass": h.bypass, "bad names": h.badNames, "many stacks": h.manyStacks, "queries": h.queries,
		"late hand-over": h.lateHandOver,
	} {
		t.Run(name, test)
	}
}

// story returns a line for each call, followed by the records that have its number, without their times.
func (r gpuRun) story() string {
	records := map[uint64]string{}
	for _, event := range r.events[format.KindGPUKernel] {
		k := event.GPUKernel()
		records[k.Call] += fmt.Sprintf("; ran %s on %d", r.names[k.Name], k.Stream)
	}
	for _, event := range r.events[format.KindGPUCopy] {
		c := event.GPUCopy()
		records[c.Call] += fmt.Sprintf("; copied %d from %d to %d on %d", c.Bytes, c.From, c.To, c.Stream)
	}
	for _, event := range r.events[format.KindGPUSet] {
		records[event.GPUSet().Call] += fmt.Sprintf("; set %d on %d", event.GPUSet().Bytes, event.GPUSet().Stream)
	}
	for _, event := range r.events[format.KindGPUEvent] {
		records[event.GPUEvent().Call] += fmt.Sprintf("; event %d on %d", event.GPUEvent().Event, event.GPUEvent().Stream)
	}
	for _, event := range r.events[format.KindGPUAwait] {
		records[event.GPUAwait().Call] += fmt.Sprintf("; awaited stream %d, event %d", event.GPUAwait().Stream, event.GPUAwait().Event)
	}
	var story strings.Builder
	for _, event := range r.events[format.KindGPUCall] {
		call := event.GPUCall()
		fmt.Fprintf(&story, "%d %s(%s)%s\n", call.Action, r.names[call.Function], r.names[call.Kernel], records[call.Call])
		delete(records, call.Call)
	}
	if len(records) > 0 {
		fmt.Fprintln(&story, "without a call:", records)
	}
	return story.String()
}

const everyCallStory = `3 cudaMemcpy(); copied 4000000 from 1 to 3 on 1
3 cudaMemcpy(); copied 3000000 from 4 to 2 on 1
3 cudaMemsetAsync(); set 100 on 2
3 cudaMemcpyPeerAsync(); copied 200 from 3 to 3 on 2
1 cuLaunchKernel(by_driver); ran by_driver on 2
4 cudaEventRecord(); event 4 on 2
5 cudaStreamWaitEvent(); awaited stream 3, event 4
6 cudaEventSynchronize(); awaited stream 0, event 4
8 cudaLaunchKernel(node)
8 cudaLaunchKernel(node)
2 cudaGraphLaunch(); ran node on 3; ran node on 3
6 cudaStreamSynchronize(); awaited stream 3, event 0
6 cudaDeviceSynchronize(); awaited stream 0, event 0
`

func (h hazards) everyCall(t *testing.T) {
	cupti12 := h.build(t, "12/libcupti.so.12", "cupti.c", "-DOF_CUDA_12")
	for variables, want := range map[string]string{
		"": everyCallStory,
		// CUPTI's numbers for calls start again after 2^32.
		"STANDIN_FIRST_CORRELATION=0xfffffff8":       everyCallStory,
		"STANDIN_VERSION=18 HOLDUP_CUPTI=" + cupti12: everyCallStory,
		// This version would time events on the device.
		"STANDIN_VERSION=26 HOLDUP_CUPTI=" + cupti12: strings.Replace(everyCallStory, "; event 4 on 2", "", 1),
	} {
		run := h.record(t, append(strings.Fields(variables), "--", h.program, "every_call")...)
		if diff := cmp.Diff(want, run.story()); diff != "" {
			t.Errorf("with %q:\n%s", variables, diff)
		}
		if !slices.IsSortedFunc(run.events[format.KindGPUCall], func(a, b *format.Event) int { return int(a.GPUCall().Call - b.GPUCall().Call) }) {
			t.Errorf("with %q, the calls' numbers do not rise", variables)
		}
		r := reportOf(t, run.trace)
		expectWarning(t, r, "")
		if d := r.GPU.Devices[0]; d.Name != "Stand-in GPU 0" || d.UUID != "GPU-00112233-4455-6677-8899-aabbccddeeff" || d.Streams != 3 {
			t.Errorf("the device is %+v", d)
		}
		if len(r.Threads) != 1 {
			t.Errorf("CUPTI's thread or holdup's is among %+v", r.Threads)
		}
	}
}

func kernelNamed(t *testing.T, r report.Report, name string) report.Kernel {
	t.Helper()
	at := slices.IndexFunc(r.GPU.Kernels, func(kernel report.Kernel) bool { return kernel.Name == name })
	if at < 0 {
		t.Fatalf("%s is not among %+v", name, r.GPU.Kernels)
	}
	return r.GPU.Kernels[at]
}

func (h hazards) fullQueue(t *testing.T) {
	run := h.record(t, "--", h.program, "full_queue")
	var launches, longest uint64
	for _, event := range run.events[format.KindBegin] {
		if begin := event.Begin(); begin.Kind == format.WaitGPU && run.names[begin.Name] == "cudaLaunchKernel" {
			launches++
		}
	}
	for _, event := range run.events[format.KindGPUCall] {
		longest = max(longest, event.GPUCall().Length)
	}
	const queueLength = 1024
	if launches == 0 || launches > 200 || run.events[format.KindGPUCall][queueLength].GPUCall().Length != longest {
		t.Errorf("%d of 1,101 launches were waits, or the longest was not the first that found the queue full", launches)
	}
	if launch := kernelNamed(t, reportOf(t, run.trace), "long").Launch; launch.Function != "full_queue" {
		t.Errorf("the kernel was launched from %v", launch)
	}
}

func (h hazards) losses(t *testing.T) {
	for _, how := range []string{"dropped", "untimed"} {
		run := h.record(t, "--", h.program, "losses", how)
		run.expectKernels(t, "first", "last")
		if r := reportOf(t, run.trace); len(run.events[format.KindGPULost]) == 0 || r.GPU.Unrecorded < 0.001 {
			t.Errorf("with a kernel that is %s, the warnings are %q and the times %+v", how, r.Warnings, r.GPU.GPUTimes)
		}
	}
}

// The stand-in aborts a forked child that calls it.
func (h hazards) forks(t *testing.T) {
	h.record(t, "--", h.program, "forks").expectKernels(t, "before", "after")
	r := reportOf(t, h.record(t, "--", h.program, "forks_first").trace)
	if len(r.GPU.Devices) != 1 || len(r.GPU.Devices[0].PIDs) != 2 || kernelNamed(t, r, "child").Calls != 1 || kernelNamed(t, r, "parent").Calls != 1 {
		t.Errorf("the GPU is %+v", r.GPU)
	}
}

func (h hazards) kill(t *testing.T) {
	run := h.recordToEnd(t, syscall.SIGKILL, "--", h.program, "killed")
	death, err := strconv.ParseUint(run.stdout, 10, 64)
	check(t, err)
	var last uint64
	for _, event := range run.events[format.KindGPUKernel] {
		last = max(last, event.GPUKernel().Start+event.GPUKernel().Length)
	}
	if lost := time.Duration(death - last); lost > time.Second {
		t.Errorf("the last %v of the device's work is lost", lost)
	}
	if r := reportOf(t, run.trace); r.GPU.Idle > 0.01*r.GPU.Busy {
		t.Errorf("a device that never paused has the times %+v", r.GPU.GPUTimes)
	}
}

func (h hazards) hang(t *testing.T) {
	run := h.recordToEnd(t, syscall.SIGALRM, "--", h.program, "hangs")
	run.expectKernels(t, "fine")
	text := string(output(t, "holdup", "report", run.trace))
	for _, part := range []string{"cudaStreamSynchronize", "endless", "hazards.c"} {
		if !strings.Contains(text, part) {
			t.Errorf("the report does not say %q:\n%s", part, text)
		}
	}
}

func (h hazards) exits(t *testing.T) {
	h.record(t, "--", h.program, "exits_early").expectKernels(t, "finished")
	// A CUPTI that never answers keeps the program for five seconds.
	t.Parallel()
	h.record(t, "STANDIN_STUCK_FLUSH=1", "--", h.program, "one")
}

func (h hazards) lateWork(t *testing.T) {
	run := h.record(t, "--", h.program, "exits_late")
	run.expectKernels(t, "in_time")
	expectWarning(t, reportOf(t, run.trace), "while it was exiting is not recorded")
}

// One process that is recorded must not hide another that is not.
func (h hazards) bypass(t *testing.T) {
	for _, second := range []string{`"$0" changes_variable`, `CUDA_INJECTION64_PATH= "$0" one`} {
		run := h.record(t, "--", "sh", "-c", `"$0" one; `+second, h.program)
		run.expectKernels(t, "only")
		expectWarning(t, reportOf(t, run.trace), "CUDA_INJECTION64_PATH was changed")
	}
}

func (h hazards) badNames(t *testing.T) {
	h.record(t, "--", h.program, "bad_names").expectKernels(t, "only")
}

func (h hazards) manyStacks(t *testing.T) {
	run := h.record(t, "--", h.program, "many_stacks")
	stacks := map[uint64]int{}
	for _, event := range run.events[format.KindGPUCall] {
		stacks[event.GPUCall().Stack]++
	}
	for stack, calls := range stacks {
		if calls > 20000/60+1 {
			t.Errorf("%d launches share the stack %d, so they come from several depths", calls, stack)
		}
	}
	if launch := kernelNamed(t, reportOf(t, run.trace), "deep").Launch; launch.Function != "launch_at_depth" {
		t.Errorf("the kernel was launched from %v", launch)
	}
}

func (h hazards) queries(t *testing.T) {
	idle := kernelNamed(t, reportOf(t, h.record(t, "--", h.program, "queries").trace), "queried")
	working := kernelNamed(t, reportOf(t, h.record(t, "--", h.program, "queries", "works").trace), "queried")
	t.Logf("a loop of queries waited %.3f s, and one that works %.3f s", idle.Wait, working.Wait)
	if idle.Wait < 0.05 || working.Wait > 0.05 {
		t.Error("only the first should have waited for the kernel, which takes 0.3 s")
	}
}

// It takes five seconds.
func (h hazards) lateHandOver(t *testing.T) {
	t.Parallel()
	run := h.record(t, "STANDIN_LATE_FLUSH=1", "--", h.program, "profiles_during_flush", h.path(cuptiInToolkit))
	expectWarning(t, reportOf(t, run.trace), "the program uses CUPTI itself")
}

func (h hazards) signals(t *testing.T) {
	h.record(t, "--", h.program, "awaits_signal").expectKernels(t, "only")
}

func (h hazards) profilers(t *testing.T) {
	cupti := h.path(cuptiInToolkit)
	linked := func(name string, flags ...string) string {
		return h.build(t, name, "hazards.c", append(flags, "-DLINKED_TO_CUPTI", cupti, "-Wl,-rpath,"+filepath.Dir(cupti))...)
	}
	for _, program := range []string{h.program, linked("lazy", "-Wl,-z,lazy"), linked("eager", "-Wl,-z,now")} {
		for name, kernels := range map[string][]string{"profiles_first": nil, "profiles_later": {"before"}} {
			run := h.record(t, "--", program, name, cupti)
			run.expectPrinted(t, "1")
			run.expectKernels(t, kernels...)
			expectWarning(t, reportOf(t, run.trace), "the program uses CUPTI itself")
		}
	}
	r := reportOf(t, h.record(t, "--", h.program, "profiles_during_wait", cupti).trace)
	if !slices.ContainsFunc(r.Profile, func(row report.Cost) bool { return row.Function == "compute" }) {
		t.Errorf("the work after a wait whose end went unheard is not in %+v", r.Profile)
	}
}

func (h hazards) search(t *testing.T) {
	own := h.build(t, "framework/libcupti.so.13", "cupti.c")
	framework := h.build(t, "with-own", "hazards.c", "-Wl,-rpath,"+filepath.Dir(own))
	h.record(t, "--", framework, "opens_own_cupti").expectPrinted(t, own)

	// A file that is no library is passed over.
	check(t, os.MkdirAll(h.path("broken/lib"), 0o755))
	check(t, os.WriteFile(h.path("broken/lib/libcupti.so.13"), []byte("text"), 0o600))
	module := h.build(t, "site-packages/framework/module.so", "replay.c")
	h.build(t, "site-packages/nvidia/cuda_cupti/lib/libcupti.so.12", "cupti.c")
	for _, variables := range []string{
		"LD_PRELOAD=" + module, "LD_LIBRARY_PATH=/nowhere::" + filepath.Dir(own), "HOLDUP_CUPTI=" + own, "CONDA_PREFIX=" + h.path("toolkit"),
	} {
		h.record(t, "CUDA_HOME="+h.path("broken"), variables, "--", h.program, "one").expectKernels(t, "only")
	}
	h.record(t, "--", "env", "-i", "HOLDUP_CUPTI="+own, h.program, "one").expectKernels(t, "only")

	// The driver's file tells its version, and this one is too old for CUDA 13.
	check(t, os.Link(h.path("libcuda.so.1"), h.path("broken/libcuda.so.550.54.15")))
	check(t, os.Symlink("libcuda.so.550.54.15", h.path("broken/libcuda.so.1")))
	both := filepath.Dir(h.build(t, "both/libcupti.so.12", "cupti.c"))
	h.build(t, "both/libcupti.so.13", "replay.c")
	h.record(t, "LD_LIBRARY_PATH="+h.path("broken")+":"+both, "--", h.program, "one").expectKernels(t, "only")
}

func (h hazards) nvtx(t *testing.T) {
	run := h.record(t, "--", h.build(t, "marked", "hazards.c", "-DWITH_NVTX", nvtxHeaders(t)), "one")
	run.expectKernels(t, "only")
	expectDumped(t, run.trace, "push pop", "1 push nvtx \"step\" 0\n1 pop nvtx 0 0")
}

func (h hazards) pause(t *testing.T) {
	if story := h.record(t, "--paused", "--", h.program, "every_call").story(); story != "" {
		t.Errorf("a paused process recorded:\n%s", story)
	}
}

func (h hazards) refusals(t *testing.T) {
	for variable, warning := range map[string]string{
		"HOLDUP_CUPTI=/nowhere":                  "HOLDUP_CUPTI names cannot be loaded",
		"HOLDUP_CUPTI=" + h.path("libcuda.so.1"): "lacks some of its functions",
		"STANDIN_REFUSAL=39":                     "another tool",
		"STANDIN_REFUSAL=15":                     "newer than the driver",
		"STANDIN_REFUSED_KIND=1":                 "failed with error 1",
		"STANDIN_VERSION=140000":                 "has the version 140000",
	} {
		run := h.record(t, variable, "--", h.program, "every_call")
		run.expectKernels(t)
		expectWarning(t, reportOf(t, run.trace), warning)
	}
	const other = "CUDA_INJECTION64_PATH=/opt/other.so"
	run := h.record(t, other, "--", "printenv", "CUDA_INJECTION64_PATH")
	run.expectPrinted(t, "/opt/other.so")
	expectWarning(t, reportOf(t, run.trace), "CUDA reports to /opt/other.so")

	if installed, _ := filepath.Glob("/[uo]*/*/cuda"); len(installed) == 0 && os.Getenv("CUDA_PATH")+os.Getenv("CONDA_PREFIX") == "" {
		expectWarning(t, reportOf(t, h.record(t, "CUDA_HOME=", "--", h.program, "one").trace), "cuda-cupti")
	}
}

func (h hazards) modes(t *testing.T) {
	off := h.record(t, "--gpu", "off", "--", h.program, "one")
	if r := reportOf(t, off.trace); r.GPU != nil || len(off.events[format.KindGPUState]) > 0 {
		t.Errorf("with --gpu off, the GPU is %+v", r.GPU)
	}
	said, err := exec.Command("holdup", "record", "--gpu", "some", "-o", filepath.Join(t.TempDir(), "trace"), "true").CombinedOutput()
	if err == nil || !strings.Contains(string(said), "give all, windows or off") {
		t.Errorf("a wrong mode gave %v and %q", err, said)
	}

	const launches = 150_000
	windows := h.record(t, "--gpu", "windows", "--", h.program, "empty_launches", strconv.Itoa(launches))
	gpu := reportOf(t, windows.trace).GPU
	// A launch that is in progress at a window's edge may be on both sides, or on neither.
	edges := float64(len(windows.events[format.KindGPUState]))
	expectNear(t, "the number of launches", float64(gpu.Operations)+float64(gpu.Untimed), launches, 2*edges/launches)
	if gpu.Operations == 0 || gpu.Untimed == 0 || gpu.Unrecorded == 0 {
		t.Errorf("with --gpu windows, the GPU is %+v", gpu)
	}
	slow := h.record(t, "--gpu", "windows", "--", h.program, "full_queue")
	if slices.ContainsFunc(slow.events[format.KindGPUState], func(e *format.Event) bool { return e.GPUState().State == uint64(spec.GPUCounted) }) {
		t.Error("launches within the budget were only counted")
	}
}

func (h hazards) size(t *testing.T) {
	const launches, mostBytes = 50_000, 16
	for _, name := range []string{"empty_launches", "varied_launches"} {
		run := h.record(t, "--", h.program, name, strconv.Itoa(launches))
		files, err := os.ReadDir(run.trace)
		check(t, err)
		var size int64
		for _, file := range files {
			info, err := file.Info()
			check(t, err)
			size += info.Size()
		}
		t.Logf("%s: %.1f bytes a launch", name, float64(size)/launches)
		if kernels := len(run.events[format.KindGPUKernel]); kernels != launches || size > mostBytes*launches {
			t.Errorf("%s has %d kernels in %d bytes", name, kernels, size)
		}
	}
}

// Old events are folded away while the program runs, the device's among them.
func (h hazards) sizeLimit(t *testing.T) {
	const launches = 300_000
	run := h.record(t, "--max-size", "4M", "--", h.program, "empty_launches", strconv.Itoa(launches))
	kept, r := len(run.events[format.KindGPUKernel]), reportOf(t, run.trace)
	if len(run.events[format.KindCut]) == 0 || kept >= launches || r.GPU.Operations <= kept || r.GPU.Operations > launches {
		t.Errorf("the stream has kept %d kernels, and the report has %d, with the warnings %q", kept, r.GPU.Operations, r.Warnings)
	}
}

func (h hazards) doctor(t *testing.T) {
	for variable, want := range map[string]string{"STANDIN_REFUSAL=0": "ok    gpu", "STANDIN_REFUSAL=15": "newer than the driver"} {
		said := string(output(t, "env", "LD_LIBRARY_PATH="+string(h.standIn), "HOLDUP_CUPTI="+h.path(cuptiInToolkit), variable, "holdup", "doctor"))
		if !strings.Contains(said, want) {
			t.Errorf("with %s, the doctor says:\n%s", variable, said)
		}
	}
}

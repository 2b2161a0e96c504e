package main

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"holdup/internal/model"
	"holdup/internal/report"
)

// gpuTruth is what a program measured of itself on a real GPU. Its zero values were not measured.
type gpuTruth struct {
	Culprit string
	Busy    float64 `json:"gpu_busy_seconds"`
	Idle    float64 `json:"gpu_idle_seconds"`
	Wait    float64 `json:"wait_seconds"`
}

// recordedOnGPU returns the path of a case's records, and its truth.
func recordedOnGPU(t *testing.T, name string) (records string, truth gpuTruth) {
	t.Helper()
	base := filepath.Join("testdata/cuda/recorded", name)
	content, err := os.ReadFile(base + ".json")
	check(t, err)
	check(t, json.Unmarshal(content, &truth))
	file, err := os.Open(base + ".bin.gz")
	check(t, err)
	defer func() { _ = file.Close() }()
	unpacked, err := gzip.NewReader(file)
	check(t, err)
	content, err = io.ReadAll(unpacked)
	check(t, err)
	records = filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(records, content, 0o600))
	return records, truth
}

func expectNear(t *testing.T, what string, got, want, share float64) {
	t.Helper()
	if math.Abs(got-want) > share*want {
		t.Errorf("%s is %.4f, which is not within %.0f%% of %.4f", what, got, 100*share, want)
	}
}

// The stand-in plays an H100's records while a program makes the calls that they came from.
func TestRecordsOfARealGPUGiveTheirTrueAnswers(t *testing.T) {
	cuda := newStandIn(t)
	program := cuda.build(t, "cases", "cases.c")
	for name, operations := range map[string]int{"starved": 151, "loaded": 151, "graph": 601, "streams": 300, "healthy": 152} {
		t.Run(name, func(t *testing.T) {
			records, truth := recordedOnGPU(t, name)
			run := cuda.record(t, "--", program, name, records)
			// On a busy machine the program falls behind the recording, and the device is idle for that much longer.
			late, err := strconv.ParseFloat(run.stdout, 64)
			check(t, err)
			r := reportOf(t, run.trace)
			if !r.Complete || r.GPU == nil || r.GPU.Operations != operations || r.GPU.Unrecorded != 0 {
				t.Fatalf("the warnings are %q, and the GPU is %+v", r.Warnings, r.GPU)
			}
			if truth.Busy > 0 {
				expectNear(t, "the busy time", r.GPU.Busy, truth.Busy, 0.02)
			}
			if truth.Idle > 0 {
				expectNear(t, "the idle time", r.GPU.Idle, truth.Idle+late, 0.02)
				expectIdleBecauseOf(t, r.GPU, truth, late)
			} else if r.GPU.Idle > late+0.01*r.GPU.Busy {
				t.Errorf("the device was idle for %.4f s, of which the program's lateness explains %.4f", r.GPU.Idle, late)
			}
			if top := r.GPU.Kernels[0]; truth.Wait > 0 {
				// A thread that is preempted between its launch and its wait waits for less.
				if top.Name != truth.Culprit || top.Wait > 1.02*truth.Wait || top.Wait < 0.9*truth.Wait-r.Threads[0].OffCPU {
					t.Errorf("the first kernel is %+v, where the truth is %+v", top, truth)
				}
			}
		})
	}
}

// expectIdleBecauseOf allows for the time that the program was late or preempted, which blurs where its CPU time went.
func expectIdleBecauseOf(t *testing.T, gpu *report.GPU, truth gpuTruth, late float64) {
	t.Helper()
	for _, row := range gpu.Blame {
		if row.Function == model.Preempted {
			late += row.Idle
		}
	}
	at := slices.IndexFunc(gpu.Blame, func(row report.GPUBlame) bool {
		return row.Function == truth.Culprit && filepath.Base(row.File) == "cases.c"
	})
	if at < 0 || at > 0 && late < truth.Idle/4 {
		t.Fatalf("the idle time is charged to %+v", gpu.Blame)
	}
	t.Logf("%s has %.4f s of a true %.4f, and the program was %.4f s late or preempted", truth.Culprit, gpu.Blame[at].Idle, truth.Idle, late)
	expectNear(t, "the culprit's idle time", gpu.Blame[at].Idle, truth.Idle, 0.1+late/truth.Idle)
}

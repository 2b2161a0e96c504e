package diff

import (
	"cmp"

	"holdup/internal/report"
)

// GPU is what changed on the devices. A run without any counts as 0 throughout.
type GPU struct {
	Busy          Change `json:"busy_seconds"`
	Communication Change `json:"communication_seconds"`
	Idle          Change `json:"idle_seconds"`
	// Kernels has their times, and Blame the idle time that each function caused.
	Kernels []Row `json:"kernels"`
	Blame   []Row `json:"blame"`
}

// compareGPUs returns nil if neither run used a device.
func compareGPUs(runA, runB *report.Report, wallNoise float64) *GPU {
	if runA.GPU == nil && runB.GPU == nil {
		return nil
	}
	a, b := cmp.Or(runA.GPU, &report.GPU{}), cmp.Or(runB.GPU, &report.GPU{})
	// The devices time their own operations, so those have no sampling error.
	timed := func(x, y float64) float64 { return runVariation*max(x, y) + wallNoise/4 }
	kernels := func(g *report.GPU) []entry {
		return entries(g.Kernels, func(k *report.Kernel) entry {
			return entry{Code: report.Code{Function: k.Name, File: k.Launch.File, Line: k.Launch.Line}, kind: k.Kind, value: k.Seconds}
		})
	}
	blame := func(g *report.GPU) []entry {
		return entries(g.Blame, func(row *report.GPUBlame) entry { return entry{Code: row.Code, value: row.Idle} })
	}
	return &GPU{
		Busy:          change(a.Busy, b.Busy, timed(a.Busy, b.Busy)),
		Communication: change(a.Communication, b.Communication, timed(a.Communication, b.Communication)),
		Idle:          change(a.Idle, b.Idle, wallNoise*float64(max(len(a.Devices), len(b.Devices)))/2),
		Kernels:       match(kernels(a), kernels(b), timed),
		Blame:         match(blame(a), blame(b), sampled(wallNoise/4)),
	}
}

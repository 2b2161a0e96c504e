package fold

import (
	"cmp"
	"fmt"
	"slices"

	"holdup/internal/report"
)

// followGPU adds the devices' totals of the time just before r's. Neither part has seen the whole of the time between the
// earlier one's last operation and the later one's first, so that becomes unrecorded. For a device that only one part has,
// the other part is its start-up or its ending.
func followGPU(r, earlier *report.Report) {
	if r.GPU == nil && earlier.GPU == nil {
		return
	}
	later, before := cmp.Or(r.GPU, &report.GPU{}), cmp.Or(earlier.GPU, &report.GPU{})
	devices := slices.Clone(before.Devices)
	for i := range devices {
		if !slices.ContainsFunc(later.Devices, func(d report.Device) bool { return keyOfDevice(&d) == keyOfDevice(&devices[i]) }) {
			devices[i].Ending += r.Wall
		}
	}
	for _, d := range later.Devices {
		at := slices.IndexFunc(devices, func(known report.Device) bool { return keyOfDevice(&known) == keyOfDevice(&d) })
		if at < 0 {
			d.Startup += r.From
			devices = append(devices, d)
			continue
		}
		sum := &devices[at]
		if sum.Active() > 0 && d.Active()+d.Startup > 0 {
			sum.Unrecorded += sum.Ending + d.Startup
			sum.Ending, d.Startup = 0, 0
		}
		sum.Add(d.GPUTimes)
		addUsers(sum, &d)
	}
	r.GPU = sumGPU(later, before, devices)
	r.GPU.Untimed = max(later.Untimed, before.Untimed) // Each part counts all since the start.
}

// addGPU adds the totals of other processes during the same time. It is not known when ranks that share a device used it
// together, so such a device counts as busy for as long as any could have made it, and the rest of its time as unrecorded.
func addGPU(r, other *report.Report) {
	if other.GPU == nil {
		return
	}
	own, shared := cmp.Or(r.GPU, &report.GPU{}), false
	devices := sumRows(own.Devices, other.GPU.Devices, keyOfDevice, func(sum, d *report.Device) {
		shared = true
		length := sum.Active() + sum.Unrecorded + sum.Startup + sum.Ending
		times := report.GPUTimes{Busy: max(sum.Busy, d.Busy), Startup: min(sum.Startup, d.Startup), Ending: min(sum.Ending, d.Ending)}
		times.Unrecorded = max(0, length-times.Busy-times.Startup-times.Ending)
		sum.GPUTimes = times
		streams := sum.Streams + d.Streams
		addUsers(sum, d)
		sum.Streams = streams
	})
	r.GPU = sumGPU(own, other.GPU, devices)
	if shared {
		// The idle time that is left is that of the devices which were not shared.
		var blamed float64
		for _, row := range r.GPU.Blame {
			blamed += row.Idle
		}
		for i := range r.GPU.Blame {
			r.GPU.Blame[i].Idle *= r.GPU.Idle / max(blamed, 1e-9)
		}
		r.GPU.Mistakes = slices.DeleteFunc(r.GPU.Mistakes, func(m report.GPUMistake) bool { return m.Kind != report.PageableCopy })
		r.Warnings = append(r.Warnings, "ranks shared a GPU, so its idle time is not known for the time that did not fit in --max-size")
	}
}

func keyOfDevice(d *report.Device) [2]string {
	return [2]string{d.Host, cmp.Or(d.UUID, fmt.Sprint(d.Number, d.PIDs))}
}

func addUsers(sum, d *report.Device) {
	union := func(a, b []int) []int { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	sum.PIDs = union(sum.PIDs, d.PIDs)
	sum.Ranks = union(sum.Ranks, d.Ranks)
	sum.Streams = max(sum.Streams, d.Streams)
}

// sumGPU adds the tables of two parts, whose devices have been added already.
func sumGPU(a, b *report.GPU, devices []report.Device) *report.GPU {
	sum := &report.GPU{
		Operations: a.Operations + b.Operations, Untimed: a.Untimed + b.Untimed, Devices: devices,
		Kernels:  largestFirst(sumRows(a.Kernels, b.Kernels, keyOfKernel, addKernel), func(k report.Kernel) float64 { return k.Seconds }),
		Blame:    largestFirst(sumRows(a.Blame, b.Blame, keyOfGPUBlame, addGPUBlame), func(row report.GPUBlame) float64 { return row.Idle }),
		Mistakes: largestFirst(sumRows(a.Mistakes, b.Mistakes, keyOfMistake, addMistake), func(m report.GPUMistake) float64 { return m.Seconds }),
	}
	for _, d := range devices {
		sum.Add(d.GPUTimes)
	}
	return sum
}

func keyOfKernel(k *report.Kernel) [2]string { return [2]string{k.Name, k.Kind} }

func addKernel(sum, row *report.Kernel) {
	if row.Seconds > sum.Seconds {
		sum.Launch = row.Launch
	}
	sum.Calls += row.Calls
	sum.Seconds += row.Seconds
	sum.Wait += row.Wait
	sum.Bytes += row.Bytes
}

func keyOfGPUBlame(row *report.GPUBlame) [2]string { return [2]string{row.Function, row.Module} }

func addGPUBlame(sum, row *report.GPUBlame) {
	idle := sum.Idle + row.Idle
	if row.Idle > sum.Idle {
		*sum = *row
	}
	sum.Idle = idle
}

func keyOfMistake(m *report.GPUMistake) report.GPUMistake {
	return report.GPUMistake{Kind: m.Kind, Code: m.Code}
}

func addMistake(sum, row *report.GPUMistake) {
	sum.Count += row.Count
	sum.Seconds += row.Seconds
	sum.Bytes += row.Bytes
}

func truncateGPU(g *report.GPU, rows int) {
	if g == nil {
		return
	}
	g.Kernels = mergeRest(g.Kernels, rows, keyOfKernel, addKernel, func(k *report.Kernel) { k.Name, k.Launch = others, report.Code{} })
	g.Blame = mergeRest(g.Blame, rows, keyOfGPUBlame, addGPUBlame, func(row *report.GPUBlame) {
		*row = report.GPUBlame{Code: report.Code{Function: others}, Idle: row.Idle}
	})
	g.Mistakes = first(g.Mistakes, rows)
}

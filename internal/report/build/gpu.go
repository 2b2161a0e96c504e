package build

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/deadlock"
	"holdup/internal/analysis/devices"
	"holdup/internal/analysis/regions"
	"holdup/internal/format"
	"holdup/internal/human"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/symbol"
)

func (b *builder) addGPU(r *report.Report) {
	r.GPUWait = b.blamed.OnDevice
	if b.gpu == nil {
		return
	}
	g := &report.GPU{Kernels: b.kernelRows(), Blame: b.idleRows(), Mistakes: b.mistakes()}
	for _, d := range b.gpu.Devices {
		row := deviceRow(d)
		g.Devices = append(g.Devices, row)
		g.Add(row.GPUTimes)
	}
	for _, kernel := range g.Kernels {
		g.Operations += kernel.Calls
	}
	for _, p := range b.ix.Processes {
		g.Untimed += p.GPU.Untimed
	}
	r.GPU = g
}

func deviceRow(d *devices.Device) report.Device {
	row := report.Device{
		Host: d.Host, Number: d.Number, Name: d.Name, UUID: d.UUID, Streams: len(d.Streams),
		GPUTimes: report.GPUTimes{
			Busy: d.Busy.Seconds(), Communication: d.Communication.Seconds(), Idle: d.Idle.Seconds(),
			Unrecorded: d.Unrecorded.Seconds(), Startup: d.Startup.Seconds(), Ending: d.Ending.Seconds(),
		},
	}
	for _, stream := range d.Streams {
		row.PIDs = append(row.PIDs, stream.Process.PID)
		if rank := rankOf(stream.Process); rank != nil {
			row.Ranks = append(row.Ranks, *rank)
		}
	}
	slices.Sort(row.PIDs)
	slices.Sort(row.Ranks)
	row.PIDs, row.Ranks = slices.Compact(row.PIDs), slices.Compact(row.Ranks)
	return row
}

func (b *builder) kernelRows() []report.Kernel {
	rows, places := []report.Kernel{}, map[string]int{}
	launches := map[string]*tally[report.Code]{}
	for _, stack := range slices.Sorted(maps.Keys(b.gpu.Operations)) {
		sum, name := b.gpu.Operations[stack], b.ix.Stacks.Site(stack).Function
		row := rowFor(&rows, places, name, report.Kernel{Name: name, Kind: sum.Sort.String()})
		row.Calls += sum.Count
		row.Seconds += sum.Time.Seconds()
		row.Bytes += sum.Bytes
		launches[name] = cmp.Or(launches[name], &tally[report.Code]{})
		launches[name].add(b.codeAt(sum.LaunchStack), sum.Time.Seconds())
		row.Launch = launches[name].best
	}
	for _, charge := range b.blamed.Charges {
		at, known := places[b.ix.Stacks.Site(charge.Stack).Function]
		if known && charge.Kind == blame.Kind(format.WaitGPU) && b.ix.Stacks.OnDevice(charge.Stack) {
			rows[at].Wait += charge.Wait
		}
	}
	slices.SortFunc(rows, func(a, b report.Kernel) int {
		return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), cmp.Compare(a.Name, b.Name))
	})
	return rows
}

// idleGroup is the idle time that is charged to one function.
type idleGroup struct {
	place  tally[report.Code]
	callee tally[string]
	python pythonCallees
	detail tally[*blame.IdleDetail]
	scopes regions.Shares
}

func (b *builder) idleRows() []report.GPUBlame {
	stacks, groups := b.ix.Stacks, map[model.Function]*idleGroup{}
	for _, charge := range b.gpu.Idle {
		function := stacks.Function(charge.Stack)
		if groups[function] == nil {
			groups[function] = &idleGroup{scopes: regions.Shares{}}
		}
		g := groups[function]
		g.place.add(b.codeAt(charge.Stack), charge.Seconds)
		g.callee.add(stacks.Callee(charge.Stack), charge.Seconds)
		g.python.add(stacks, charge.Stack, charge.Seconds)
		g.detail.add(charge.Detail, charge.Seconds)
		g.scopes[stacks.Scope(charge.Stack)] += charge.Seconds
	}
	rows := []report.GPUBlame{}
	for function, g := range groups {
		row := report.GPUBlame{Code: g.python.withNative(g.place.best), Idle: g.place.total, Note: b.idleNote(g)}
		if region := b.instrumented.Enclosing(g.scopes); region != nil {
			row.Region = region.Name
		}
		if saving, known := b.savings.byIdleFunction[function]; known {
			row.Saving = &saving
		}
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b report.GPUBlame) int { return cmp.Or(cmp.Compare(b.Idle, a.Idle), byName(a.Code, b.Code)) })
	return rows
}

// idleNote says what the code did, where it ran, and how that held up the next launch.
func (b *builder) idleNote(g *idleGroup) string {
	detail, code := g.detail.best, g.place.best
	switch {
	case code.Function == model.Preempted:
		return "threads were ready to run, but something else had their cores"
	case code.Module == model.DeviceModule && detail.Launched:
		return "on another GPU, which the next operation waited for"
	case code.Module == model.DeviceModule:
		return fmt.Sprintf("on another GPU, which the launching thread waited for in %v", b.codeAt(detail.Site))
	case detail.Launched && detail.WakeUp:
		return "from the launch until the GPU started"
	case detail.Launched:
		return "the launch that ended it was not recorded"
	case detail.Kind == format.WaitGPU:
		return "inside a call of the GPU's runtime"
	}
	doing := blockedNotes[detail.Blocked]
	switch callee := g.callee.majority(); {
	case detail.WakeUp:
		doing = "waking the waiters"
	case doing == "" && callee != "" && !symbol.Unnamed(callee):
		doing = "in " + callee
	default:
		doing = report.JoinNotes(g.python.note(code.Function, doing != ""), doing)
	}
	if detail.Kind == format.WaitWork {
		return report.JoinNotes(doing, "in the launching thread")
	}
	return report.JoinNotes(doing, b.whereItRan(detail.Culprits), fmt.Sprintf("the launching thread waited (%s) in %v", detail.Kind, b.codeAt(detail.Site)))
}

// whereItRan counts the threads that ran some code, or their processes if those are not the ones that use a device.
func (b *builder) whereItRan(culprits []model.ThreadID) string {
	others := map[*model.Process]bool{}
	for _, id := range culprits {
		if p := b.ix.Threads[id].Process; !p.Threads[len(p.Threads)-1].IsStream() {
			others[p] = true
		}
	}
	switch {
	case len(others) > 1:
		return fmt.Sprintf("in %d other processes", len(others))
	case len(others) == 1:
		return "in another process"
	case len(culprits) > 1:
		return fmt.Sprintf("in %d other threads", len(culprits))
	case len(culprits) == 1:
		return "in another thread"
	}
	return ""
}

// mistakes lists every line that shows one of the usual mistakes. Report.Finish keeps those that matter.
func (b *builder) mistakes() []report.GPUMistake {
	rows, places := []report.GPUMistake{}, map[report.GPUMistake]int{}
	add := func(kind string, stack model.StackID, count int, time model.Nanos, bytes int64) {
		if count > 0 {
			key := report.GPUMistake{Kind: kind, Code: b.codeAt(stack)}
			row := rowFor(&rows, places, key, key)
			row.Count += count
			row.Seconds += time.Seconds()
			row.Bytes += bytes
		}
	}
	for _, stack := range slices.Sorted(maps.Keys(b.gpu.Drains)) {
		add(report.SyncEachStep, stack, b.gpu.Drains[stack].Count, b.gpu.Drains[stack].Idle, 0)
	}
	for _, stack := range slices.Sorted(maps.Keys(b.gpu.Operations)) {
		sum := b.gpu.Operations[stack]
		add(report.PageableCopy, sum.LaunchStack, sum.Pageable.Count, sum.Pageable.Time, sum.Pageable.Bytes)
		add(report.ShortKernels, sum.LaunchStack, sum.Brief, sum.BriefIdle, 0)
	}
	slices.SortStableFunc(rows, func(a, b report.GPUMistake) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return rows
}

// chargeGPUToRegions gives each region the operations that were launched inside it, and the idle time that its code caused.
func (b *builder) chargeGPUToRegions() {
	if b.gpu == nil {
		return
	}
	launched, work, other := regions.Shares{}, regions.Shares{}, regions.Shares{}
	for _, stack := range slices.Sorted(maps.Keys(b.gpu.Operations)) {
		launched[b.ix.Stacks.Scope(stack)] += b.gpu.Operations[stack].Time.Seconds()
	}
	for _, charge := range b.gpu.Idle {
		if charge.Detail.Sampled {
			work[b.ix.Stacks.Scope(charge.Stack)] += charge.Seconds
		} else {
			other[b.ix.Stacks.Scope(charge.Stack)] += charge.Seconds
		}
	}
	for row, seconds := range b.instrumented.ByRow(launched, nil) {
		row.GPU = seconds
	}
	for row, seconds := range b.instrumented.ByRow(work, other) {
		row.GPUIdle = seconds
	}
}

// gpuTimesByStack yields the devices' operations and idle time, as the amounts of a call path.
func (b *builder) gpuTimesByStack() iter.Seq2[model.StackID, report.CallPath] {
	return func(yield func(model.StackID, report.CallPath) bool) {
		if b.gpu == nil {
			return
		}
		for _, stack := range slices.Sorted(maps.Keys(b.gpu.Operations)) {
			if !yield(stack, report.CallPath{GPU: b.gpu.Operations[stack].Time.Seconds()}) {
				return
			}
		}
		for _, charge := range b.gpu.Idle {
			if !yield(charge.Stack, report.CallPath{GPUIdle: charge.Seconds}) {
				return
			}
		}
	}
}

// gpuWaitNote tells the story of a blame row whose waits were for a device.
func (b *builder) gpuWaitNote(code report.Code, detail *blame.Detail) string {
	switch {
	case code.Module == model.DeviceModule:
		return fmt.Sprintf("runs on the GPU; awaited in %v", b.codeAt(detail.Waiter))
	case code.Function == model.Unknown:
		return fmt.Sprintf("GPU work that has no record; awaited in %v", b.codeAt(detail.Waiter))
	}
	return "inside the GPU's runtime, or until the GPU started"
}

// awaitedLaunches describes what a call that never returned was waiting for: the launches whose operations never ended.
func (b *builder) awaitedLaunches(wait *deadlock.Stuck) string {
	describe := func(stack model.StackID) string {
		if !b.ix.Stacks.OnDevice(stack) {
			return fmt.Sprintf("the graph from %v", b.codeAt(stack))
		}
		return fmt.Sprintf("%s from %v", b.ix.Stacks.Site(stack).Function, b.codeAt(b.ix.Stacks.LaunchOf(stack)))
	}
	call, pending := cmp.Or(b.ix.Names[wait.Name], "a call"), &wait.Thread.Process.GPU
	switch pending.Pending {
	case 0:
		return "in " + call
	case 1:
		return fmt.Sprintf("in %s, for %s", call, describe(pending.FirstPending))
	}
	return fmt.Sprintf("in %s, for %s and %s more", call, describe(pending.FirstPending), human.Count(pending.Pending-1))
}

// gpuWarnings names the processes that used a GPU without the probe. Where CUDA was traced, the probe gives its own reasons.
func (b *builder) gpuWarnings() (warnings []string) {
	tracesCUDA := slices.ContainsFunc(b.ix.Processes, func(p *model.Process) bool { return p.GPU.Traced })
	isUntraced := func(module string) bool {
		return symbol.IsGPURuntime(module) && (!tracesCUDA || !strings.HasPrefix(module, "libcuda"))
	}
	for _, p := range b.ix.Processes {
		if at := slices.IndexFunc(p.Modules, isUntraced); at >= 0 {
			warnings = append(warnings, fmt.Sprintf("%s loaded %s, and the GPU is not traced: waiting for the GPU may look like work, "+
				"as its runtime spins. To see such waits as blocked time, set that runtime to blocking synchronisation", p.Name(), p.Modules[at]))
		}
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}

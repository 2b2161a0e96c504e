package text

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"holdup/internal/format"
	"holdup/internal/human"
	"holdup/internal/report"
)

// How many rows about the GPU fit on one screen.
const (
	idleRows    = 4
	kernelRows  = 4
	deviceRows  = 8
	mistakeRows = 3
)

// mattersOnGPU is the share of the devices' time that is worth a word.
const mattersOnGPU = 0.05

// gpuColumns head the time of the operations that some code launched, and the idle time that it caused.
var gpuColumns = []string{"on the gpu", "gpu idle"}

// gpuVerdict leads with the devices, if they did real work.
func (p *page) gpuVerdict(r *report.Report) {
	if !r.UsedGPU() {
		return
	}
	g, subject := r.GPU, "The GPU was"
	if len(g.Devices) > 1 {
		subject = fmt.Sprintf("The %d GPUs were", len(g.Devices))
	}
	time := "the time"
	if g.Unrecorded >= mattersOnGPU*g.Active() {
		time = "the recorded time"
	}
	p.gap()
	switch idle := g.Share(g.Idle); {
	case idle >= mattersOnGPU && g.Blame[0].Idle > g.Idle/2 && !strings.HasPrefix(g.Blame[0].Function, "<"):
		p.styled(p.strong, "%s idle %s of %s, mostly because of %v.", subject, human.Percent(idle), time, g.Blame[0].Code)
	case idle >= mattersOnGPU:
		p.styled(p.strong, "%s idle %s of %s.", subject, human.Percent(idle), time)
	default:
		p.styled(p.strong, "%s busy %s of %s.", subject, human.Percent(g.Share(g.Busy)), time)
	}
	if share := g.Share(g.Communication); share >= 0.01 {
		p.line("%s of %s went to NCCL alone, which includes waiting for other ranks.", human.Percent(share), time)
	}
	count := float64(len(g.Devices))
	if g.Startup+g.Ending >= mattersOnGPU*r.Wall*count {
		ending := ""
		if g.Ending >= g.Startup/10 {
			ending = fmt.Sprintf(", and %s after the last", human.Seconds(g.Ending/count))
		}
		p.line("That leaves out %s of start-up before the first operation%s.", human.Seconds(g.Startup/count), ending)
	}
	if g.Untimed > 0 {
		p.line("%s of the GPU's time was not recorded: the kernels of %s launches were only counted. --gpu all times every one.",
			human.Seconds(g.Unrecorded), human.Count(int(g.Untimed)))
	} else if g.Unrecorded >= g.Active()/100 {
		p.line("%s of the GPU's time has no records, and counts as neither busy nor idle.", human.Seconds(g.Unrecorded))
	}
}

// gpuWaits accounts for the cores of threads that waited for a device.
func (p *page) gpuWaits(r *report.Report) {
	if r.GPUWait > mattersOnGPU*r.CoreSeconds {
		p.line("For %s of the core time threads waited for the GPU. That does not count as lost.", human.Percent(r.GPUWait/r.CoreSeconds))
	}
}

// stuckOnGPU names the calls that were waiting for a device at the end, and reports whether there were any. Other stuck
// threads then only wait for those.
func (p *page) stuckOnGPU(r *report.Report, when string) bool {
	const most = 8
	waits := slices.DeleteFunc(slices.Clone(r.Hung), func(wait report.Stuck) bool { return wait.Kind != format.WaitGPU.String() })
	if len(waits) == 0 {
		return false
	}
	p.styled(p.strong, "The program was waiting for the GPU when %s.", when)
	for _, wait := range waits[:min(most, len(waits))] {
		p.paragraph("  ", fmt.Sprintf("For %s, %s had waited at %v, %s.", human.Seconds(r.Run-wait.Since), threadLabel(r, wait.Thread), wait.Code, wait.Object))
	}
	p.more(len(waits)-most, "thread")
	return true
}

// gpuOverview shows the devices' part of the first screen, and a few lines on the cores. It reports whether that is all:
// it is not without a device at work, or for an MPI job.
func (p *page) gpuOverview(r *report.Report) (isAll bool) {
	if !r.UsedGPU() {
		return false
	}
	g := r.GPU
	wasIdle := g.Share(g.Idle) >= mattersOnGPU
	if wasIdle {
		p.idleCauses(g, idleRows)
	}
	p.kernels(g, kernelRows)
	if len(g.Devices) > 1 {
		p.devices(g, deviceRows)
	}
	p.mistakes(g.Mistakes[:min(mistakeRows, len(g.Mistakes))])
	if r.MPI != nil {
		return false
	}
	if !r.LittleLost() {
		p.causeTable(r, r.Causes[:min(explainedCauses, len(r.Causes))], "what kept cores idle")
	}
	return true
}

// gpuDetail shows the devices in full.
func (p *page) gpuDetail(r *report.Report) {
	most := p.limit(30)
	g := r.GPU
	if g == nil {
		p.gap()
		p.line("No operation on a GPU was recorded.")
		return
	}
	p.devices(g, most)
	p.idleCauses(g, most)
	p.kernels(g, most)
	p.mistakes(g.Mistakes)
}

func (p *page) idleCauses(g *report.GPU, most int) {
	var rows [][]string
	rest, savingHeading := g.Idle, ""
	for _, row := range g.Blame[:min(most, len(g.Blame))] {
		if row.Idle <= g.Idle/100 {
			break
		}
		saving := ""
		if row.Saving != nil {
			saving, savingHeading = human.Seconds(*row.Saving), "fix saves"
		}
		remark := row.Note
		if row.Region != "" {
			remark = report.JoinNotes("in "+p.regionLabel(row.Region), remark)
		}
		rest -= row.Idle
		rows = append(rows, []string{human.Seconds(row.Idle), human.Percent(row.Idle / g.Idle), saving, p.name(row.Function), p.name(row.Place()), remark})
	}
	if len(rows) == 0 {
		return
	}
	if rest >= g.Idle/20 {
		rows = append(rows, []string{human.Seconds(rest), human.Percent(rest / g.Idle), "", "(the rest)"})
	}
	p.table(3, []string{"gpu idle", "share", savingHeading, "because of", "", ""}, rows)
}

func (p *page) kernels(g *report.GPU, most int) {
	var total float64
	for _, kernel := range g.Kernels {
		total += kernel.Seconds
	}
	var rows [][]string
	for _, k := range g.Kernels[:min(most, len(g.Kernels))] {
		rows = append(rows, []string{
			human.Seconds(k.Seconds), human.Percent(k.Seconds / max(total, 1e-9)), human.Count(k.Calls), human.Seconds(k.Seconds / float64(max(1, k.Calls))),
			human.Seconds(k.Wait), p.name(k.Name), p.name(k.Launch.Function), p.name(k.Launch.Place()),
		})
	}
	if len(rows) > 0 {
		p.table(5, []string{"on the gpu", "share", "calls", "each", "waited for", "kernel", "launched from", ""}, rows)
	}
	if more := len(g.Kernels) - most; most == kernelRows && more > 0 {
		p.styled(p.faint, "  --devices shows %s more.", human.Plural(more, "kernel"))
	} else {
		p.more(more, "kernel")
	}
}

func (p *page) devices(g *report.GPU, most int) {
	var rows [][]string
	for _, d := range g.Devices[:min(most, len(g.Devices))] {
		name := fmt.Sprint("GPU ", d.Number)
		if d.Host != g.Devices[0].Host || d.Host != g.Devices[len(g.Devices)-1].Host {
			name += " of " + d.Host
		}
		users := fmt.Sprint("process ", d.PIDs[0])
		if len(d.Ranks) > 0 {
			users = human.Ranks(d.Ranks)
		} else if len(d.PIDs) > 1 {
			users = fmt.Sprint(len(d.PIDs), " processes")
		}
		rows = append(rows, []string{
			human.Seconds(d.Busy), human.Seconds(d.Communication), human.Seconds(d.Idle), human.Seconds(d.Unrecorded), human.Seconds(d.Startup),
			name, p.name(cmp.Or(d.Name, d.UUID)), users,
		})
	}
	p.table(5, []string{"busy", "nccl", "idle", "unrecorded", "start-up", "device", "", "used by"}, rows)
	p.more(len(g.Devices)-most, "device")
}

func (p *page) mistakes(mistakes []report.GPUMistake) {
	for _, m := range mistakes {
		p.gap()
		p.paragraph("", m.Note)
		p.paragraph("   ", "Usual fix: "+m.Advice)
	}
}

// leadingOnGPU is the function that kept the devices idle the longest, or else their longest kernel, or "".
func leadingOnGPU(g *report.GPU) string {
	switch {
	case g.Share(g.Idle) >= mattersOnGPU:
		return g.Blame[0].Function
	case len(g.Kernels) > 0:
		return g.Kernels[0].Name
	}
	return ""
}

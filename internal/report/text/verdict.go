package text

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"holdup/internal/human"
	"holdup/internal/report"
)

func cores(count float64) string {
	if count == math.Trunc(count) {
		return human.Plural(int(count), "core")
	}
	return strconv.FormatFloat(count, 'g', 3, 64) + " cores"
}

func mostlyIdle(r *report.Report) bool { return r.IdleForInput() > r.CoreSeconds/2 }

func (p *page) verdict(r *report.Report) {
	program := "The program"
	if len(r.Command) > 0 {
		program = short(cmp.Or(r.Command[0], program))
	}
	ran := fmt.Sprintf("%s ran %s", program, human.Seconds(r.Wall))
	if r.Running {
		ran = fmt.Sprintf("%s has run %s so far", program, human.Seconds(r.Wall))
	}
	if r.Wall < r.Run {
		ran = fmt.Sprintf("From %s of %s, %s ran", human.Span(r.From, r.From+r.Wall), human.Seconds(r.Run), program)
	}
	lost := human.Percent(r.LostShare()) + " of the core time was lost"
	if r.Lost == 0 {
		lost = "No core time was lost"
	}
	free := r.UsableCores - r.Cores
	p.gap()
	switch {
	case len(r.Threads) == 0 || r.AllPaused():
		p.styled(p.strong, "%s, but nothing of it was recorded.", ran)
	case r.MPI != nil:
		hosts := ""
		if r.MPI.Hosts > 1 {
			hosts = " of " + human.Plural(r.MPI.Hosts, "host")
		}
		p.styled(p.strong, "%s as %s on %s%s. %s.", ran, human.Plural(r.MPI.Size, "rank"), cores(r.Cores), hosts, lost)
		if r.Folded > 0 {
			p.line("Efficiency and ranks cover only the last %s.", human.Seconds(r.Wall-r.Folded))
		} else {
			p.session(r)
		}
	case r.Width == 1 && r.Cores <= 1:
		p.styled(p.strong, "%s with only one thread%s. %s", ran, atATime(r), freeCores(free, r.UsableCores))
		if !r.LittleLost() {
			p.line("On that one core, %s of the time was lost.", human.Percent(r.LostShare()))
		}
	default:
		p.styled(p.strong, "%s on %s. %s.", ran, cores(r.Cores), lost)
		if free >= 1 && r.Cores == float64(r.Width) {
			p.line("It had only %d threads that could work at once. %s", r.Width, freeCores(free, r.UsableCores))
		}
	}
	p.requests(r)
	p.status(r)
	p.omitted(r)
	p.parked(r)
	if share := r.Unexplained / r.CoreSeconds; share >= 0.01 {
		p.line("%s of the core time is unexplained: threads waited, and the trace does not show for what.", human.Percent(share))
	}
	p.gpuWaits(r)
	if share := r.IdleForInput() / r.CoreSeconds; share >= 0.05 {
		p.line("%s of the core time was idle because no requests or input came. That does not count as lost.", human.Percent(share))
	}
}

// status says that the program failed. A shell that was stopped by a signal exits with 128 more than its number.
func (p *page) status(r *report.Report) {
	switch name := unix.SignalName(syscall.Signal(r.Status - 128)); {
	case r.Status > 128 && name != "":
		p.line("It ended with exit status %d, which usually means that it was stopped by %s.", r.Status, name)
	case r.Status != 0:
		p.styled(p.loud, "It failed with exit status %d, so it may not have done all of its work.", r.Status)
	}
}

func atATime(r *report.Report) string {
	if len(r.Threads) > 1 {
		return " at a time"
	}
	return ""
}

func freeCores(free, usable float64) string {
	switch {
	case free <= 0:
		return "It had no more cores to use."
	case free == 1:
		return fmt.Sprintf("1 of its %s was free.", cores(usable))
	}
	return fmt.Sprintf("%.4g of its %s were free.", free, cores(usable))
}

// stuck leads with a deadlock or a hang, and reports whether it took up most of the run.
func (p *page) stuck(r *report.Report) bool {
	const most = 8
	if r.MPI != nil && len(r.MPI.Unfinished) > 0 && !slices.ContainsFunc(r.Deadlocks, withinOneProcess) {
		return p.unfinished(r)
	}
	for _, deadlock := range r.Deadlocks[:min(most, len(r.Deadlocks))] {
		p.gap()
		if len(deadlock.Threads) == 1 {
			p.styled(p.strong, "Deadlock: a thread waits for itself.")
		} else {
			p.styled(p.strong, "Deadlock: %d threads wait for each other.", len(deadlock.Threads))
		}
		p.stuckTable(r, deadlock.Threads)
	}
	when := "the run ended"
	if r.Running {
		when = "the program was last seen"
	}
	if len(r.Hung) > 0 && !p.stuckOnGPU(r, when) {
		p.styled(p.strong, "Every thread was waiting for another when %s.", when)
		p.stuckTable(r, r.Hung[:min(most, len(r.Hung))])
		p.more(len(r.Hung)-most, "thread")
	}
	waits := r.Hung
	if len(r.Deadlocks) > 0 {
		waits = r.Deadlocks[0].Threads
	}
	return len(waits) > 0 && !slices.ContainsFunc(waits, func(wait report.Stuck) bool { return wait.Since > r.From+r.Wall/2 })
}

func withinOneProcess(deadlock report.Deadlock) bool {
	first := deadlock.Threads[0].Thread
	return !slices.ContainsFunc(deadlock.Threads, func(wait report.Stuck) bool {
		return wait.Thread.PID != first.PID || wait.Kind == "message" || wait.Kind == "collective"
	})
}

func (p *page) stuckTable(r *report.Report, waits []report.Stuck) {
	var rows [][]string
	for _, wait := range waits {
		var holder string
		if wait.Holder != nil {
			holder = threadLabel(r, *wait.Holder)
		}
		if wait.HolderEnded {
			holder += ", which has ended"
		}
		time := wait.Since
		if r.Running {
			time = r.Run - wait.Since
		}
		rows = append(rows, []string{
			human.Seconds(time), threadLabel(r, wait.Thread), objectLabel(wait.Kind, wait.Object), wait.Code.String(), holder,
		})
	}
	first := "since"
	if r.Running {
		first = "for"
	}
	p.table(1, []string{first, "thread", "wants", "in", "held by"}, rows)
}

func threadLabel(r *report.Report, thread report.ThreadName) string {
	label := fmt.Sprintf("thread %d", thread.Number)
	if thread.Stream {
		label, thread.Name = thread.Name, ""
	}
	if thread.Rank != nil {
		label += fmt.Sprintf(" of rank %d", *thread.Rank)
	} else if len(r.Processes) > 1 {
		label += fmt.Sprintf(" of %d", thread.PID)
	}
	if thread.Name != "" {
		label += " (" + thread.Name + ")"
	}
	return label
}

func (p *page) more(count int, noun string) {
	if count > 0 {
		p.styled(p.faint, "  --json has %s more.", human.Plural(count, noun))
	}
}

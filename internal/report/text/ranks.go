package text

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"holdup/internal/human"
	"holdup/internal/report"
)

// rankRanges is how many ranges of ranks fit in a cell.
const rankRanges = 4

func rankList(ranks []int) string {
	list := human.Ranges(ranks, rankRanges)
	if len(ranks) > 2 {
		list += " (" + human.Count(len(ranks)) + ")"
	}
	return list
}

// unfinished leads with where each rank was, and reports whether they stood still for most of the run.
func (p *page) unfinished(r *report.Report) bool {
	const most = 8
	places := r.MPI.Unfinished
	var rows [][]string
	var lastMove float64
	for i, place := range places {
		if lastMove = max(lastMove, place.Since); i < most {
			rows = append(rows, []string{human.Seconds(place.Since), rankList(place.Ranks), doing(place), place.Code.String(), awaited(place)})
		}
	}
	if len(r.Deadlocks) > 0 {
		p.styled(p.strong, "Deadlock: ranks wait for each other.")
	} else {
		p.styled(p.strong, "The job did not finish. This is where its ranks were.")
	}
	p.table(1, []string{"since", "ranks", "doing", "in", "waiting for"}, rows)
	p.more(len(places)-most, "place")
	return lastMove < r.Run-r.MPI.Shutdown-r.MPI.Seconds/2
}

func doing(place report.FinalState) string {
	if place.State == "killed" {
		return "killed by " + place.Call
	}
	return cmp.Or(place.Call, place.State)
}

func awaited(place report.FinalState) string {
	var whom []string
	if len(place.WaitsFor) > 0 {
		whom = append(whom, human.Ranks(place.WaitsFor))
	}
	if place.WaitsForAny {
		whom = append(whom, "any rank")
	}
	return strings.Join(whom, ", or ")
}

// session says what the lost time covers.
func (p *page) session(r *report.Report) {
	m := r.MPI
	switch {
	case m.Seconds == 0:
		p.line("Only time between MPI_Init and MPI_Finalize can count as lost, and there is none here.")
	case r.Wall < r.Run:
		if m.Startup+m.Shutdown > 0 {
			p.line("That covers the %s of it between MPI_Init and MPI_Finalize.", human.Seconds(m.Seconds))
		}
	case len(m.Unfinished) > 0:
		p.line("That covers the %s after MPI_Init.", human.Seconds(m.Seconds))
	default:
		p.line("That covers the %s between MPI_Init and MPI_Finalize; starting took %s, and ending %s.",
			human.Seconds(m.Seconds), human.Seconds(m.Startup), human.Seconds(m.Shutdown))
	}
}

func (p *page) clocks(r *report.Report) {
	switch clocks := r.Clocks; {
	case clocks == nil:
	case clocks.Uncertainty == nil:
		p.line("Some of the %d clocks are aligned only by the time of day, as their hosts exchanged no messages.", len(clocks.Hosts))
	default:
		p.line("The %d hosts' clocks agree within %s.", len(clocks.Hosts), human.Seconds(*clocks.Uncertainty))
	}
}

func (p *page) efficiency(e *report.Efficiency) {
	if e == nil {
		return
	}
	factors := func(f report.Factors, second string) string {
		return fmt.Sprintf("%s = load balance %s × %s %s", human.Percent(f.Parallel), human.Percent(f.LoadBalance), second, human.Percent(f.Communication))
	}
	regions := func() string {
		return fmt.Sprintf("serial code costs %s, and parallel regions %s", human.Percent(1-e.OpenMP.SerialRegions), human.Percent(1-e.OpenMP.ParallelRegions))
	}
	p.gap()
	switch {
	case e.OpenMP == nil:
		p.line("Parallel efficiency %s.", factors(e.Factors, "communication"))
	case e.MPI == nil:
		p.line("Parallel efficiency %s; %s.", factors(e.Factors, "synchronisation"), regions())
	default:
		p.line("Parallel efficiency %s.", factors(e.Factors, "communication"))
		p.line("  MPI     %s", factors(*e.MPI, "communication"))
		p.line("  OpenMP  %s; %s", factors(e.OpenMP.Factors, "synchronisation"), regions())
	}
	if e.Transfer != nil && e.MPI.Communication < 0.99 {
		p.line("  The ranks' communication %s = serialisation %s × transfer %s.",
			human.Percent(e.MPI.Communication), human.Percent(*e.Serialisation), human.Percent(*e.Transfer))
	}
	if e.Note != "" {
		p.line("  %s", e.Note)
	}
}

func (p *page) balance(m *report.MPI) {
	if m.Seconds == 0 {
		return
	}
	heading := []string{"useful", "waiting", "transfer"}
	if m.Files > 0 {
		heading = append(heading, "files")
	}
	var rows [][]string
	for _, group := range m.Groups {
		share := func(seconds float64) string { return human.Percent(seconds / max(group.Useful+group.MPI, 1e-9)) }
		var host string
		if group.Host != "" {
			host = "on " + p.name(group.Host)
		}
		shares := []string{share(group.Useful), share(group.Waiting()), share(group.Transfer), share(group.Files)}
		rows = append(rows, append(shares[:len(heading)], rankList(group.Ranks), host))
	}
	p.table(len(heading), append(heading, "ranks", ""), rows)
}

// ranks is the answer to --ranks.
func (p *page) ranks(r *report.Report) {
	mostRanks, mostCalls := p.limit(16), p.limit(12)
	m := r.MPI
	if m == nil {
		p.gap()
		p.line("The program made no MPI calls that were recorded.")
		return
	}
	p.efficiency(r.Efficiency)
	heading := []string{"in MPI", "late sender", "late receiver", "collective", "transfer"}
	if m.OtherWait > 0 {
		heading = append(heading, "other wait")
	}
	if m.Files > 0 {
		heading = append(heading, "files")
	}
	times := func(t report.CallTimes) (cells []string) {
		parts := map[string]float64{
			"in MPI": t.MPI, "late sender": t.LateSender, "late receiver": t.LateReceiver, "collective": t.Collective,
			"transfer": t.Transfer, "other wait": t.OtherWait, "files": t.Files,
		}
		for _, part := range heading {
			cells = append(cells, human.Seconds(parts[part]))
		}
		return cells
	}
	var rows [][]string
	if len(m.Ranks) <= mostRanks {
		for _, rank := range m.Ranks {
			rows = append(rows, slices.Concat([]string{human.Seconds(rank.Useful)}, times(rank.CallTimes), []string{fmt.Sprint(rank.Rank), p.name(rank.Host)}))
		}
	} else {
		for _, group := range m.Groups {
			rows = append(rows, slices.Concat([]string{human.Seconds(group.Useful)}, times(group.CallTimes), []string{rankList(group.Ranks), p.name(group.Host)}))
		}
	}
	p.table(len(heading)+1, slices.Concat([]string{"useful"}, heading, []string{"rank", ""}), rows)
	p.bindings(r)
	rows = nil
	for _, call := range m.Calls[:min(mostCalls, len(m.Calls))] {
		rows = append(rows, slices.Concat([]string{human.Count(call.Calls)}, times(call.CallTimes), []string{p.name(call.Name)}))
	}
	p.table(len(heading)+1, slices.Concat([]string{"calls"}, heading, []string{"function"}), rows)
	p.more(len(m.Calls)-mostCalls, "function")
	p.matrix(m)
}

// bindings shows the cores that each rank was allowed, and those of its threads where they had their own. Ranks that
// were bound alike, as those in the same place on each host are, share a row.
func (p *page) bindings(r *report.Report) {
	const most = 16
	threads := map[int][]string{}
	for _, thread := range r.Threads {
		if thread.Rank != nil && thread.CPUs != "" {
			threads[*thread.Rank] = append(threads[*thread.Rank], thread.CPUs)
		}
	}
	type binding struct{ rank, threads string }
	var bindings []binding
	ranks := map[binding][]int{}
	heading := []string{"ranks", "on cores", ""}
	for _, rank := range r.MPI.Ranks {
		b := binding{rank: rank.CPUs}
		if own := threads[rank.Rank]; slices.ContainsFunc(own, func(cpus string) bool { return cpus != rank.CPUs }) {
			b.threads, heading[2] = strings.Join(own, " | "), "each thread's cores"
		}
		if ranks[b] == nil {
			bindings = append(bindings, b)
		}
		ranks[b] = append(ranks[b], rank.Rank)
	}
	var rows [][]string
	for _, b := range bindings[:min(most, len(bindings))] {
		rows = append(rows, []string{rankList(ranks[b]), cmp.Or(b.rank, "unknown"), b.threads})
	}
	p.table(0, heading, rows)
	p.more(len(bindings)-most, "binding")
}

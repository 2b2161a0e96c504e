package build

import (
	"fmt"
	"slices"
	"strings"

	"holdup/internal/analysis/efficiency"
	"holdup/internal/analysis/ranks"
	"holdup/internal/human"
	"holdup/internal/model"
	"holdup/internal/report"
)

// rankGroups is how many groups of ranks fit on a screen with the rest.
const rankGroups = 4

func (b *builder) addRanks(r *report.Report) {
	world := b.world
	if world != nil {
		r.MPI = b.mpi(world)
		b.nameLateRanks(r, world)
		r.Hints = append(r.Hints, b.rankHints(r)...)
	} else if b.ranMPI() {
		r.Warnings = append(r.Warnings, "the program ran MPI code, but no MPI call was seen, so its waits look like work; link MPI as a shared library")
	}
	if tree := efficiency.Analyze(b.ix, world, b.within, b.states); tree != nil && (world == nil || world.Within.Length() > 0) {
		r.Efficiency = &report.Efficiency{Factors: factorsOf(tree.Factors)}
		if tree.MPI != nil {
			r.Efficiency.MPI = new(factorsOf(*tree.MPI))
		}
		if tree.OpenMP != nil {
			r.Efficiency.OpenMP = &report.ThreadFactors{Factors: factorsOf(*tree.OpenMP), SerialRegions: tree.SerialRegions, ParallelRegions: tree.ParallelRegions}
		}
		r.Efficiency.Note = b.efficiencyNote(r)
	}
	b.addClocks(r)
}

// ranMPI reports whether a sample fell within an MPI library that was linked into the program.
func (b *builder) ranMPI() bool {
	for stack := range b.cpu {
		for frame := range b.ix.Stacks.Frames(stack) {
			if strings.HasPrefix(frame.Function, "PMPI_") || strings.HasPrefix(frame.Function, "MPIR_") {
				return true
			}
		}
	}
	return false
}

func factorsOf(f efficiency.Factors) report.Factors {
	return report.Factors{Parallel: f.Parallel, LoadBalance: f.Balance, Communication: f.Communication}
}

func callTimes(t ranks.Times, count int) report.CallTimes {
	mean := func(time model.Nanos) float64 { return time.Seconds() / float64(count) }
	return report.CallTimes{MPI: mean(t.Total()), LateSender: mean(t.LateSender), LateReceiver: mean(t.LateReceiver), Collective: mean(t.Collective), OtherWait: mean(t.Other), Transfer: mean(t.Transfer), Files: mean(t.Files)}
}

func (b *builder) mpi(world *ranks.Result) *report.MPI {
	session, traffic := world.Session(), b.traffic
	m := &report.MPI{
		Library: world.Library, Size: world.Size, Seconds: world.Within.Length().Seconds(), MatrixBlock: traffic.Block,
		Startup:  b.within.Within(model.Interval{End: session.Begin}).Length().Seconds(),
		Shutdown: b.within.Within(model.Interval{Begin: max(session.Begin, session.End), End: b.within.End}).Length().Seconds(),
		Calls:    []report.Call{}, Matrix: []report.Cell{}, Unfinished: []report.FinalState{},
	}
	var all ranks.Times
	hosts := map[string]bool{}
	for i, rank := range world.Ranks {
		all.Add(rank.Times)
		hosts[rank.Host] = true
		m.Ranks = append(m.Ranks, report.Rank{
			Rank: rank.Rank, Host: rank.Host, PID: rank.PID, CPUs: coreList(rank.CPUs), Useful: rank.Useful.Seconds(), CallTimes: callTimes(rank.Times, 1),
			Sent: report.Volume(traffic.Sent[i]), Received: report.Volume(traffic.Received[i]), Collectives: report.Volume(traffic.Collectives[i]),
		})
	}
	m.Hosts, m.CallTimes = len(hosts), callTimes(all, 1)
	for _, members := range ranks.Alike(world.Ranks, rankGroups) {
		m.Groups = append(m.Groups, rankGroup(members, m.Hosts))
	}
	for _, call := range world.Calls {
		m.Calls = append(m.Calls, report.Call{Name: b.ix.Names[call.Name], Calls: call.Count, CallTimes: callTimes(call.Times, 1)})
	}
	for _, cell := range traffic.Matrix {
		m.Matrix = append(m.Matrix, report.Cell{From: cell.From, To: cell.To, Volume: report.Volume(cell.Volume)})
	}
	for _, place := range ranks.FinalStates(b.ix, world.World) {
		m.Unfinished = append(m.Unfinished, report.FinalState{
			Ranks: place.Ranks, State: string(place.State), Call: place.Call, Code: b.codeAt(place.Stack), Since: place.Since.Seconds(), WaitsFor: append([]int{}, place.For.Ranks...), WaitsForAny: place.For.Any,
		})
	}
	return m
}

func rankGroup(members []*ranks.Rank, hosts int) report.RankGroup {
	var times ranks.Times
	var useful model.Nanos
	for _, rank := range members {
		times.Add(rank.Times)
		useful += rank.Useful
	}
	group := report.RankGroup{Ranks: ranks.Numbers(members), Useful: useful.Seconds() / float64(len(members)), CallTimes: callTimes(times, len(members))}
	if hosts > 1 && !slices.ContainsFunc(members, func(rank *ranks.Rank) bool { return rank.Host != members[0].Host }) {
		group.Host = members[0].Host
	}
	return group
}

// nameLateRanks says, for the causes and leading rows that made ranks wait, which ranks spend longest in that code.
// The report's causes must still be in the builder's order.
func (b *builder) nameLateRanks(r *report.Report, world *ranks.Result) {
	const most = 20
	type lateCode struct {
		wait    float64
		ranks   *[]int
		figures *report.NoteFigures
	}
	var late []lateCode
	var pieces []func(model.StackID) bool
	for i := range r.Blame[:min(most, len(r.Blame))] {
		if row := &r.Blame[i]; slices.Contains(report.LateKinds, row.Kind) && row.Function != model.Unknown {
			function := model.Function{Name: row.Function, Module: row.Module}
			late = append(late, lateCode{row.Wait, &row.Ranks, &row.Figures})
			pieces = append(pieces, func(stack model.StackID) bool { return b.ix.Stacks.Function(stack) == function })
		}
	}
	for i := range r.Causes {
		if cause := &r.Causes[i]; slices.Contains(report.LateKinds, cause.Kind) && !cause.IsUnknown() {
			late = append(late, lateCode{cause.Wait, &cause.Ranks, &cause.Figures})
			pieces = append(pieces, b.causes[i].Covers)
		}
	}
	if len(late) == 0 {
		return
	}
	for i, uneven := range ranks.UnevenIn(b.ix, world, pieces) {
		late[i].figures.Lateness = &report.Lateness{Seconds: uneven.Most.Seconds(), Median: uneven.Median.Seconds()}
		// Even if all others waited for it, a small excess would not explain the waiting.
		if excess := (uneven.Most - uneven.Median).Seconds(); len(uneven.Ranks) > 0 && excess*float64(world.Size) > late[i].wait/10 {
			*late[i].ranks = uneven.Ranks
		}
	}
}

func (b *builder) rankHints(r *report.Report) (hints []string) {
	if len(b.ix.Worlds) > 1 {
		hints = append(hints, fmt.Sprintf("The trace has %d MPI jobs. The causes cover all of them, but the ranks and efficiency cover only the largest", len(b.ix.Worlds)))
	}
	var work model.Nanos
	busiest := &model.Thread{}
	for _, p := range b.ix.Launchers {
		for _, thread := range p.Threads {
			if work += thread.Work; thread.Work > busiest.Work {
				busiest = thread
			}
		}
	}
	if work.Seconds() > max(1, r.Cores*r.Run/10) {
		hints = append(hints, fmt.Sprintf("Processes that are not MPI ranks, such as %s, used %s of CPU time and are left out. To see them, record them by themselves",
			busiest.Process.Name(), human.Seconds(work.Seconds())))
	}
	for _, host := range b.hosts {
		if float64(host.Width) > host.Usable {
			return append(hints, fmt.Sprintf("%d ranks and threads shared %.4g cores on %s, so they also had to wait for a free core", host.Width, host.Usable, host.Name))
		}
	}
	// Only outside MPI can a rank be seen to lose its core.
	var running, offCPU float64
	for _, thread := range r.Threads {
		running, offCPU = running+thread.Work, offCPU+thread.OffCPU
	}
	if offCPU > running/3 && r.MPI.Transfer > r.Lost/5 && !r.LittleLost() {
		hints = append(hints, fmt.Sprintf("Ranks were off the CPU for %s of their work. Inside MPI, that looks like slow transfer",
			human.Percent(offCPU/(running+offCPU))))
	}
	return hints
}

func (b *builder) addClocks(r *report.Report) {
	if len(b.ix.Clocks) < 2 {
		return
	}
	alignment := b.ix.Alignment
	r.Clocks = &report.Clocks{Violations: alignment.Violations}
	if !alignment.Unknown {
		r.Clocks.Uncertainty = new(alignment.Uncertainty.Seconds())
	}
	for _, clock := range b.ix.Clocks {
		r.Clocks.Hosts = append(r.Clocks.Hosts, report.Clock{Host: clock.Processes[0].Host, Offset: clock.Offset.Seconds(), Drift: clock.Drift})
	}
	if alignment.Violations > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the hosts' clocks drifted unevenly: %s seem to arrive up to %s before they were sent, so shorter waits may be misjudged",
			human.Plural(alignment.Violations, "message"), human.Seconds(alignment.Worst.Seconds())))
	}
}

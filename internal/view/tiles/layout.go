package tiles

import (
	"holdup/internal/analysis/capacity"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/view/overview"
	"holdup/internal/view/tiles/pyramid"
)

// layoutOf lists the hosts, processes and threads, each with its first lane. The totals are by thread.
func layoutOf(ix *index.Index, cores float64, totals []Totals) Layout {
	l := Layout{
		Seconds: ix.Length.Seconds(), TopLevel: pyramid.Top(ix.Length).Level, StripLevel: overview.LevelOf(ix.Length), Loading: true,
		Warnings: []string{}, Hosts: []Host{}, Processes: []Process{}, Threads: make([]Thread, len(ix.Threads)), Lanes: []Lane{},
	}
	counted := overview.Counted(ix)
	l.Counted = Span{counted.Begin.Seconds(), counted.End.Seconds()}
	hosts := map[string]int{}
	capacities := capacity.Analyze(ix, cores)
	for i, host := range capacities {
		hosts[host.Name], l.Cores = i, l.Cores+host.Cores
		l.Hosts = append(l.Hosts, Host{Name: host.Name, Cores: host.Cores, Lanes: []int{l.addLane(Lane{Kind: summaryLane})}})
	}
	parked := capacity.ParkedOn(capacities...)
	for _, p := range ix.Processes {
		l.addProcess(ix.Trace, p, hosts[p.Host], parked, totals)
	}
	for i := range l.Threads {
		l.Threads[i].Lanes = []int{l.addLane(Lane{Kind: statesLane, Depth: 1})}
	}
	return l
}

func (l *Layout) addLane(lane Lane) int {
	l.Lanes = append(l.Lanes, lane)
	return len(l.Lanes) - 1
}

func (l *Layout) addProcess(trace *model.Trace, p *model.Process, host int, parked capacity.Parked, totals []Totals) {
	process := Process{
		Name: p.Name(), PID: p.PID, Host: host, Begin: p.Begin.Seconds(), End: p.End.Seconds(),
		Lanes: []int{l.addLane(Lane{Kind: summaryLane})},
	}
	if p.World != nil {
		process.Rank = new(p.Rank)
	}
	for _, thread := range p.Threads {
		process.Threads = append(process.Threads, int(thread.ID))
		l.Threads[thread.ID] = Thread{
			Name: trace.ThreadRole(thread), Stream: thread.IsStream(), TID: thread.TID, Process: len(l.Processes),
			Begin: thread.Begin.Seconds(), End: thread.End.Seconds(), Background: thread.Background || parked.Rests(thread),
			Totals: totals[thread.ID],
		}
	}
	for _, thread := range l.summed(&process) {
		for state, seconds := range totals[thread] {
			process.Totals[state] += seconds
			l.Hosts[host].Totals[state] += seconds
		}
	}
	l.Hosts[host].Processes, l.Processes = append(l.Hosts[host].Processes, len(l.Processes)), append(l.Processes, process)
}

// summed lists the threads that a process's summary has: all but those in the background, if it has any others.
func (l *Layout) summed(p *Process) (threads []int) {
	for _, thread := range p.Threads {
		if !l.Threads[thread].Background {
			threads = append(threads, thread)
		}
	}
	if threads == nil {
		return p.Threads
	}
	return threads
}

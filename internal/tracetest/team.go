package tracetest

import "holdup/internal/format"

// Team is a master and its pool, which behave as an OpenMP runtime's threads do.
type Team struct {
	// Name is the object that its barriers wait on.
	Name    string
	size    int
	threads []*Thread
}

// NewTeam makes the thread a master. Its pool starts with the first region.
func (t *Thread) NewTeam(size int) *Team {
	return &Team{Name: "heap team of " + t.handle(), size: size, threads: []*Thread{t}}
}

// Run runs a parallel region. body scripts each thread's part, and the master's number is 0.
func (team *Team) Run(region string, body func(number int, thread *Thread)) {
	var join uint64
	team.start(region, func(number int, thread *Thread) {
		body(number, thread)
		thread.Begin(Wait{Kind: format.WaitBarrier, On: team.Name})
		join = max(join, thread.now)
	})
	master := team.threads[0]
	master.now = join
	master.Emit(format.End{}).Emit(format.TeamEnd{Team: master.process.object(team.Name), Threads: uint64(team.size)})
}

// Start begins a region that never ends: only its master reaches the closing barrier.
func (team *Team) Start(region string, body func(number int, thread *Thread)) {
	team.start(region, body)
	team.threads[0].Begin(Wait{Kind: format.WaitBarrier, On: team.Name})
}

func (team *Team) start(region string, body func(number int, thread *Thread)) {
	master := team.threads[0]
	p := master.process
	id, fork := p.object(team.Name), master.now
	master.Emit(format.TeamBegin{Team: id, Stack: p.stack(region)})
	for _, member := range team.threads[1:] {
		member.now = fork
		member.Emit(format.End{})
	}
	for len(team.threads) < team.size {
		team.threads = append(team.threads, master.Create("libc:pool_thread"))
	}
	for number, thread := range team.threads {
		if p.define(format.Affinity{Thread: thread.number, CPUs: p.CPUs}.At(0)); number > 0 {
			thread.Emit(format.TeamEnter{Team: id})
		}
		body(number, thread)
	}
}

package tracetest

import (
	"fmt"

	"holdup/internal/format"
)

// Rank is the script of a rank's main thread. Its calls are on the world, unless it comes from On.
type Rank struct {
	*Thread
	Group  uint64
	rounds map[uint64]uint64
}

// NewJob starts ranks on hosts of 64 cores. Their runtime takes the first millisecond to start.
func NewJob(size, perHost int) (*Run, []*Rank) {
	return newJob(size, perHost, func(int) string { return "" })
}

// NewBoundJob starts up to eight ranks on one host, each bound to a core of its own.
func NewBoundJob(size int) (*Run, []*Rank) {
	return newJob(size, size, func(rank int) string { return string([]byte{1 << rank}) })
}

func newJob(size, perHost int, maskOf func(rank int) string) (*Run, []*Rank) {
	r := &Run{cores: 64, Manifest: format.Manifest{Command: []string{"./app"}, Host: "node0"}}
	ranks := make([]*Rank, size)
	for i := range ranks {
		process := format.Process{PID: uint64(100 * (i + 1)), Parent: 1, Command: "./app", Host: fmt.Sprint("node", i/perHost), CPUs: maskOf(i)}
		ranks[i] = r.start(process, 0).AsRank(i, size)
	}
	return r, ranks
}

// AsRank starts the thread's runtime, which takes a millisecond.
func (t *Thread) AsRank(rank, size int) *Rank {
	r := &Rank{Thread: t, rounds: map[uint64]uint64{}}
	r.Group, _ = t.process.id("world")
	t.process.define(format.Rank{Rank: uint64(rank), Size: uint64(size), Library: "Test MPI"}.At(0))
	t.process.define(format.Group{ID: r.Group, Members: []uint64{0, uint64(size), 1}}.At(0))
	return r.Call(format.WaitInit, "MPI_Init", "main", 1)
}

// Without leaves a rank's stream out of the trace.
func (r *Run) Without(rank int) { r.processes = append(r.processes[:rank], r.processes[rank+1:]...) }

// Skew makes the process's clock read so much later at the start, and run faster by a share.
func (t *Thread) Skew(milliseconds, drift float64) {
	const hour = 3.6e6
	t.process.skew = int64(nanos(milliseconds))
	t.process.define(format.Clock{Nanos: nanos(milliseconds)}.At(0))
	t.process.define(format.Clock{Nanos: nanos(milliseconds + hour*(1+drift))}.At(nanos(hour)))
}

// Define writes a definition with a time of its own.
func (t *Thread) Define(event *format.Event) { t.process.define(event) }

// On returns the script for calls on a group of these world ranks.
func (r *Rank) On(members ...int) *Rank { return r.Between(members, nil) }

// Between does the same for an intercommunicator.
func (r *Rank) Between(members, remote []int) *Rank {
	runs := func(ranks []int) (runs []uint64) {
		for _, rank := range ranks {
			runs = append(runs, uint64(rank), 1, 1)
		}
		return runs
	}
	id, isNew := r.process.id(fmt.Sprint("group ", members, remote))
	if isNew {
		r.process.define(format.Group{ID: id, Parent: r.Group, Members: runs(members), Remote: runs(remote)}.At(0))
	}
	return &Rank{r.Thread, id, r.rounds}
}

// In returns the script for the calls of another of its threads.
func (r *Rank) In(thread *Thread) *Rank { return &Rank{thread, r.Group, r.rounds} }

// Work runs a stack.
func (r *Rank) Work(stack string, milliseconds int) *Rank {
	r.Thread.Work(stack, milliseconds)
	return r
}

func (r *Rank) callName(name string) uint64 {
	id, isNew := r.process.id("call " + name)
	if isNew {
		r.process.define(format.Name{ID: id, Text: name}.At(0))
	}
	return id
}

// Stuck begins a call that has no end. A peer of -1 is none.
func (r *Rank) Stuck(kind format.WaitKind, name, in string, peer int) *Rank {
	id := r.callName(name)
	begin := format.Begin{Kind: kind, Name: id, Stack: r.process.stack(in), Holder: uint64(peer + 1)}
	if peer >= 0 || kind == format.WaitCollective || kind == format.WaitFinalize {
		begin.Object = r.Group
	}
	r.Emit(begin)
	return r
}

// Call makes a call, with the events that tell of it.
func (r *Rank) Call(kind format.WaitKind, name, in string, milliseconds float64, details ...Event) *Rank {
	r.Stuck(kind, name, in, -1).Pass(milliseconds).Emit(format.End{})
	for _, detail := range details {
		r.Emit(detail)
	}
	return r
}

// Send sends 8 bytes, and blocks.
func (r *Rank) Send(to, tag int, in string, milliseconds float64) *Rank {
	return r.Call(format.WaitMessage, "MPI_Send", in, milliseconds, format.Send{Group: r.Group, Peer: uint64(to), Tag: uint64(tag), Bytes: 8})
}

// Receive receives them.
func (r *Rank) Receive(from, tag int, in string, milliseconds float64) *Rank {
	return r.Call(format.WaitMessage, "MPI_Recv", in, milliseconds, r.Got(from, tag, 0))
}

// Post starts a receive from any rank.
func (r *Rank) Post(request uint64) *Rank {
	return r.Call(format.WaitTransfer, "MPI_Irecv", "main>post", 0, format.Post{Group: r.Group, Request: request})
}

// Got is the end of a receive.
func (r *Rank) Got(from, tag int, request uint64) Event {
	return format.Receive{Group: r.Group, Peer: uint64(from), Tag: uint64(tag), Bytes: 8, Request: request}
}

// Await ends requests.
func (r *Rank) Await(in string, milliseconds float64, ends ...Event) *Rank {
	return r.Call(format.WaitMessage, "MPI_Waitall", in, milliseconds, ends...)
}

// Round is the start of the group's next collective.
func (r *Rank) Round(shape, root int, request uint64) Event {
	r.rounds[r.Group]++
	return format.Collective{Group: r.Group, Round: r.rounds[r.Group] - 1, Shape: uint64(shape), Root: uint64(root), Bytes: 4, Request: request}
}

// Allreduce makes a collective call in which all need all.
func (r *Rank) Allreduce(in string, milliseconds float64) *Rank {
	return r.Call(format.WaitCollective, "MPI_Allreduce", in, milliseconds, r.Round(0, 0, 0))
}

// Finalize ends all ranks, a millisecond after the last is done.
func Finalize(ranks []*Rank) {
	var last uint64
	for _, r := range ranks {
		last = max(last, r.now)
	}
	for _, r := range ranks {
		r.Call(format.WaitFinalize, "MPI_Finalize", "main", float64(last-r.now)/1e6+1, r.Round(0, 0, 0)).Exit()
	}
}

package paraver

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"holdup/internal/events"
	"holdup/internal/human"
	"holdup/internal/model"
)

// row is a thread as Paraver numbers it, with the state that its events have left it in.
type row struct {
	thread       *model.Thread
	task, number int
	// fields has its CPU, application, task and number, each after a colon.
	fields string

	// until is the end of the wait that it is in, and waitType Extrae's type for that, or nil.
	until    model.Nanos
	waitType *eventType
	teams    int
	userState
}

type node struct {
	number int
	host   string
	rows   []*row
}

// layout makes each process a task and each host a node. As in Extrae, each thread has a CPU of its own.
type layout struct {
	trace   *model.Trace
	rows    []*row // by ThreadID
	inOrder []*row
	tasks   [][]*row
	nodes   []*node
	hosts   map[string]*node
	// communicators numbers those that have a task, and members has their lists of tasks in that order.
	communicators map[model.ObjectID]int64
	members       [][]byte
}

func newLayout(player *events.Player) *layout {
	l := &layout{trace: player.Trace, rows: make([]*row, len(player.Trace.Threads)), hosts: map[string]*node{}}
	tasks := map[*model.Process]int{}
	for i, p := range player.ByRank() {
		if l.hosts[p.Host] == nil {
			l.hosts[p.Host] = &node{number: len(l.nodes) + 1, host: p.Host}
			l.nodes = append(l.nodes, l.hosts[p.Host])
		}
		var rows []*row
		for _, thread := range p.Threads {
			if player.Of(thread.ID) != nil {
				l.rows[thread.ID] = &row{thread: thread, task: i + 1, number: len(rows) + 1}
				rows = append(rows, l.rows[thread.ID])
			}
		}
		tasks[p] = i + 1
		l.tasks = append(l.tasks, rows)
		l.inOrder = append(l.inOrder, rows...)
		l.hosts[p.Host].rows = append(l.hosts[p.Host].rows, rows...)
	}
	cpu := 0
	for _, n := range l.nodes {
		for _, r := range n.rows {
			cpu++
			r.fields = fmt.Sprintf(":%d:1:%d:%d", cpu, r.task, r.number)
		}
	}
	l.findCommunicators(tasks)
	return l
}

func (l *layout) findCommunicators(tasks map[*model.Process]int) {
	l.communicators = map[model.ObjectID]int64{}
	for id := range l.trace.Objects {
		communicator := l.trace.Objects[id].Communicator
		if communicator == nil {
			continue
		}
		var list []byte
		count := 0
		for _, rank := range communicator.Members() {
			if task := tasks[communicator.World.Process(rank)]; task != 0 {
				list = appendField(list, int64(task))
				count++
			}
		}
		if count > 0 {
			l.members = append(l.members, fmt.Appendf(nil, "%d%s", count, list))
			l.communicators[model.ObjectID(id)] = int64(len(l.members))
		}
	}
}

func (l *layout) appendHeader(out []byte, length model.Nanos) []byte {
	out = fmt.Appendf(out, "#Paraver (%s):%d_ns:%d(", time.Now().Format("02/01/2006 at 15:04"), length, len(l.nodes))
	for _, n := range l.nodes {
		out = fmt.Appendf(out, "%d,", len(n.rows))
	}
	out = fmt.Appendf(out[:len(out)-1], "):1:%d(", len(l.tasks))
	for _, rows := range l.tasks {
		out = fmt.Appendf(out, "%d:%d,", len(rows), l.hosts[rows[0].thread.Process.Host].number)
	}
	out = fmt.Appendf(out[:len(out)-1], "),%d\n", len(l.members))
	for i, members := range l.members {
		out = fmt.Appendf(out, "c:1:%d:%s\n", i+1, members)
	}
	return out
}

// label returns a name that fits on one line of a .pcf or .row.
func label(name string) string { return cmp.Or(human.Plain(name), "(no name)") }

// appendRow appends the .row file, which names the CPUs, nodes, tasks and threads. A thread without a name keeps Extrae's
// label, because scripts read the numbers from that.
func (l *layout) appendRow(out []byte) []byte {
	out = fmt.Appendf(out, "LEVEL CPU SIZE %d\n", len(l.inOrder))
	for _, n := range l.nodes {
		for i := range n.rows {
			out = fmt.Appendf(out, "%0*d.%s\n", len(strconv.Itoa(len(l.inOrder))), i+1, label(n.host))
		}
	}
	out = fmt.Appendf(out, "\nLEVEL NODE SIZE %d\n", len(l.nodes))
	for _, n := range l.nodes {
		out = fmt.Appendln(out, label(n.host))
	}
	out = fmt.Appendf(out, "\nLEVEL TASK SIZE %d\n", len(l.tasks))
	for _, rows := range l.tasks {
		out = fmt.Appendln(out, label(rows[0].thread.Process.Label()))
	}
	out = fmt.Appendf(out, "\nLEVEL THREAD SIZE %d\n", len(l.inOrder))
	for _, r := range l.inOrder {
		// A thread that nobody named has its program's name, of which the kernel keeps 15 bytes.
		if program := r.thread.Process.Name(); r.thread.Name == "" || r.thread.Name == program[:min(len(program), 15)] {
			out = fmt.Appendf(out, "THREAD 1.%d.%d\n", r.task, r.number)
		} else {
			out = fmt.Appendln(out, label(r.thread.Name))
		}
	}
	return out
}

package replay

import (
	"cmp"
	"slices"

	"holdup/internal/analysis/capacity"
	"holdup/internal/eventqueue"
	"holdup/internal/model"
	"holdup/internal/store"
)

// host is a machine, with how many of the run's threads worked on it over time.
type host struct {
	number int
	cores  float64
	// threads counts those that compete for its cores.
	threads int
	// changes has its load whenever it began or ceased to be full or oversubscribed, and total that at the end.
	changes store.Table[loadChange]
	total   load
	// excess is the working time for which it had no core.
	excess float64
}

// load is how long a host has had no free core so far, and how long more working threads than cores.
type load struct{ full, oversubscribed model.Nanos }

// loadChange is a host's load at a time, and how fast that grows from then on: by 0 or 1 a nanosecond.
type loadChange struct {
	time       model.Nanos
	load, rate load
}

func (c *loadChange) at(time model.Nanos) load {
	return load{c.load.full + c.rate.full*(time-c.time), c.load.oversubscribed + c.rate.oversubscribed*(time-c.time)}
}

// competitors counts the threads that can take a core from others. It leaves out those that only sleep, and those that
// together work for under a thousandth of the run, such as a main thread that only starts the workers.
func competitors(threads []*model.Thread, run model.Nanos) int {
	threads = slices.DeleteFunc(slices.Clone(threads), func(t *model.Thread) bool { return t.Background })
	slices.SortFunc(threads, func(a, b *model.Thread) int { return cmp.Compare(a.Work, b.Work) })
	for left := run / 1000; len(threads) > 0 && threads[0].Work < left; threads = threads[1:] {
		left -= threads[0].Work
	}
	return len(threads)
}

// newHost follows a host's load, if it has more threads than cores.
func (r *Recording) newHost(number int, machine *capacity.Host) *host {
	h := &host{number: number, cores: machine.Usable, threads: competitors(machine.Threads, r.ix.Length)}
	if float64(h.threads) <= h.cores {
		return h
	}
	m := loadMeter{host: h, changes: store.NewBuilder[loadChange](r.store, store.Instants(2))}
	var workers []*worker
	for _, thread := range machine.Threads {
		workers = append(workers, &worker{life: thread.Interval, spans: r.ix.Timeline(thread).Spans})
	}
	if r.windows == nil {
		m.follow(workers, model.Always)
	}
	for _, window := range r.windows {
		m.follow(workers, window.Interval)
	}
	h.changes, h.total = m.changes.Finish(), m.last.load
	return h
}

type loadMeter struct {
	*host
	changes store.Builder[loadChange]
	last    loadChange
	working int
	now     model.Nanos
}

// worker is a thread at its working stretch before the span at next.
type worker struct {
	life    model.Interval
	spans   store.Cursor[model.Span]
	next    int
	working bool
}

func (w *worker) stretch() model.Interval {
	stretch := w.life
	if w.next > 0 {
		stretch.Begin = w.spans.At(w.next - 1).End
	}
	if w.next < w.spans.Len() {
		stretch.End = w.spans.At(w.next).Begin
	}
	return stretch
}

func (m *loadMeter) follow(workers []*worker, within model.Interval) {
	var queue eventqueue.Queue[*worker]
	for _, w := range workers {
		if w.life.Within(within).Length() > 0 {
			w.next, w.working = w.spans.After(within.Begin), false
			queue.Add(w.stretch().Within(within).Begin, 0, w)
		}
	}
	for queue.Len() > 0 {
		now, w := queue.First()
		if !w.working && now >= within.End {
			queue.Drop()
			continue
		}
		w.working = !w.working
		if w.working {
			m.change(now, 1)
			queue.Postpone(max(now, min(w.stretch().End, within.End)), 0)
			continue
		}
		m.change(now, -1)
		if w.next++; w.next > w.spans.Len() {
			queue.Drop()
		} else {
			queue.Postpone(max(now, w.stretch().Begin), 0)
		}
	}
}

func (m *loadMeter) change(now model.Nanos, by int) {
	m.excess += max(0, float64(m.working)-m.cores) * float64(now-m.now)
	m.now = now
	m.working += by
	var rate load
	if float64(m.working) >= m.cores {
		rate.full = 1
	}
	if float64(m.working) > m.cores {
		rate.oversubscribed = 1
	}
	if rate != m.last.rate {
		m.last = loadChange{now, m.last.at(now), rate}
		m.changes.Append(m.last)
	}
}

// loadAt returns a host's load at a time, from a cursor on its changes.
func loadAt(changes *store.Cursor[loadChange], time model.Nanos) load {
	if changes.Len() == 0 {
		return load{}
	}
	if after := changes.After(time); after > 0 {
		return changes.At(after - 1).at(time)
	}
	return load{}
}

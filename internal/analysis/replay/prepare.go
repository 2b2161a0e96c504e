package replay

import (
	"cmp"
	"slices"

	"holdup/internal/analysis/capacity"
	"holdup/internal/analysis/windows"
	"holdup/internal/index"
	"holdup/internal/memo"
	"holdup/internal/model"
	"holdup/internal/progress"
	"holdup/internal/stage"
	"holdup/internal/store"
)

// budget is how many bytes of task lists stay in memory.
const budget = 24 << 20

// part is what the task lists of a few threads have in common. Parts are made in parallel, each with ids of its own.
type part struct {
	lists      []taskList
	places     table[Place, PlaceTime]
	syncPoints table[SyncPoint, SyncTime]
	buckets    *bucketBuilder
	locks      map[model.ObjectID]*Lock
	signals    map[model.ObjectID]*signal
	leaving    map[model.ObjectID]*leaving
	Caveats
}

// partIDs turns a part's ids into the recording's.
type partIDs struct{ places, syncPoints, buckets []int32 }

// table gives keys ids from 1 on, and keeps a row for each.
type table[K comparable, Row any] struct {
	rows []Row
	ids  memo.Map[K, int32]
}

// idOf returns a key's id, and whether its row is new and has yet to be filled in.
func (t *table[K, Row]) idOf(hint uint32, key K) (id int32, isNew bool) {
	id, found := t.ids.Get(hint, key)
	if !found {
		id = int32(max(1, len(t.rows)))
		t.rows = append(t.rows, make([]Row, int(id)+1-len(t.rows))...)
		t.ids.Put(hint, key, id)
	}
	return id, !found
}

func placeID(t *table[Place, PlaceTime], place Place) int32 {
	id, isNew := t.idOf(uint32(place.Stack)*31+uint32(place.Kind), place)
	if isNew {
		t.rows[id].Place = place
	}
	return id
}

func syncPointID(t *table[SyncPoint, SyncTime], point SyncPoint) int32 {
	id, isNew := t.idOf(uint32(point.Site), point)
	if isNew {
		t.rows[id].SyncPoint = point
	}
	return id
}

func newPart() *part {
	return &part{
		places: table[Place, PlaceTime]{rows: make([]PlaceTime, 1)}, syncPoints: table[SyncPoint, SyncTime]{rows: make([]SyncTime, 1)},
		locks: map[model.ObjectID]*Lock{}, signals: map[model.ObjectID]*signal{}, leaving: map[model.ObjectID]*leaving{},
	}
}

// Prepare writes a run's task lists: those of the windows, if there are any. The bar gets the run's length in all. If the
// index's context ends meanwhile, the recording is of no use.
func Prepare(ix *index.Index, hosts []capacity.Host, plan windows.Plan, bar *progress.Part) *Recording {
	r := &Recording{ix: ix, windows: plan, store: store.New(budget), buckets: newBuckets(), length: ix.Length, err: new(error)}
	hostOf := make([]*host, len(ix.Threads))
	_ = stage.Run(ix.Context(), len(hosts), func(i int) *host { return r.newHost(i, &hosts[i]) }, func(i int, h *host) {
		r.hosts = append(r.hosts, h)
		for _, thread := range hosts[i].Threads {
			hostOf[thread.ID] = h
		}
	})

	for _, thread := range ix.Threads {
		if thread.IsStream() {
			hostOf[thread.ID] = hostOf[thread.Process.Threads[0].ID]
		}
	}
	marks, groups, all := marksOf(ix), groupsOf(ix), newPart()
	*r.err = stage.Run(ix.Context(), len(groups), func(task int) *part {
		p := newPart()
		p.buckets = newBucketBuilder(r.store)
		for _, thread := range groups[task] {
			p.lists = append(p.lists, r.write(p, thread, hostOf[thread.ID], marks[thread.ID]))
		}
		return p
	}, func(task int, p *part) {
		r.merge(all, p)
		bar.Reach(int64(float64(ix.Length) * float64(task+1) / float64(len(groups))))
	})

	r.Places, r.SyncPoints, r.Locks, r.leaving, r.Caveats = all.places.rows, all.syncPoints.rows, all.locks, all.leaving, all.Caveats
	for _, h := range r.hosts {
		r.OffCPU = max(0, r.OffCPU-model.Nanos(h.excess))
	}
	r.SharedQueue = busiestQueue(all.signals)
	r.judgeLocks()
	return r
}

// groupsOf puts short threads together, so that each part is worth its tables.
func groupsOf(ix *index.Index) (groups [][]*model.Thread) {
	const enoughSpans, mostThreads = 1 << 15, 256
	first, spans := 0, 0
	for i := range ix.Threads {
		spans += ix.Recorded[i].Spans.Len()
		if spans >= enoughSpans || i+1-first == mostThreads || i+1 == len(ix.Threads) {
			groups = append(groups, ix.Threads[first:i+1])
			first, spans = i+1, 0
		}
	}
	return groups
}

// merge adds a part to the sum of all, and gives the recording its task lists.
func (r *Recording) merge(all, p *part) {
	ids := &partIDs{places: make([]int32, len(p.places.rows)), syncPoints: make([]int32, len(p.syncPoints.rows))}
	for own := 1; own < len(p.places.rows); own++ {
		row := &p.places.rows[own]
		ids.places[own] = placeID(&all.places, row.Place)
		sum := &all.places.rows[ids.places[own]]
		sum.Time += row.Time
		sum.Samples += row.Samples
	}
	for own := 1; own < len(p.syncPoints.rows); own++ {
		row := &p.syncPoints.rows[own]
		ids.syncPoints[own] = syncPointID(&all.syncPoints, row.SyncPoint)
		sum := &all.syncPoints.rows[ids.syncPoints[own]]
		sum.Waited, sum.Party = sum.Waited+row.Waited, max(sum.Party, row.Party)
	}
	r.buckets.merge(p.buckets, ids)
	for _, list := range p.lists {
		list.ids = ids
		r.lists = append(r.lists, list)
	}

	for id, lock := range p.locks {
		ensure(all.locks, id).merge(lock)
	}
	for id, s := range p.signals {
		ensure(all.signals, id).merge(*s)
	}
	for id, own := range p.leaving {
		sum := ensure(all.leaving, id)
		sum.waking = mean{sum.waking.sum + own.waking.sum, sum.waking.count + own.waking.count}
		sum.passing = mean{sum.passing.sum + own.passing.sum, sum.passing.count + own.passing.count}
	}
	all.add(&p.Caveats)
}

func ensure[T any](all map[model.ObjectID]*T, id model.ObjectID) *T {
	value := all[id]
	if value == nil {
		value = new(T)
		all[id] = value
	}
	return value
}

func (c *Caveats) add(other *Caveats) {
	c.Unrecorded += other.Unrecorded
	c.Unexplained += other.Unexplained
	c.Polling += other.Polling
	c.Piped += other.Piped
	c.Outside += other.Outside
	c.Worked += other.Worked
	c.OffCPU += other.OffCPU
	c.Tasks = c.Tasks || other.Tasks
}

// mark is a time at which another thread depends on a thread, which was in a stack if that is known.
type mark struct {
	time  model.Nanos
	stack model.StackID
	// forks says that it set others to work there.
	forks bool
}

// marksOf lists, for each thread, the marks that its own timeline does not show: where it created a thread, and where an
// inferred edge comes from it.
func marksOf(ix *index.Index) [][]mark {
	marks := make([][]mark, len(ix.Threads))
	for _, thread := range ix.Threads {
		if creator := thread.Creator; creator != nil {
			marks[creator.ID] = append(marks[creator.ID], mark{thread.Created, thread.CreateStack, true})
		}
		inferred := ix.Linked[thread.ID].Inferred.Cursor(ix.Store, nil)
		for edge := range inferred.All() {
			marks[edge.Source] = append(marks[edge.Source], mark{time: edge.Time, stack: edge.Stack})
		}
	}
	for _, own := range marks {
		slices.SortStableFunc(own, func(a, b mark) int { return cmp.Compare(a.time, b.time) })
	}
	return marks
}

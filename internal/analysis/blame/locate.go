package blame

import (
	"holdup/internal/analysis/capacity"
	"holdup/internal/analysis/waste"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/store"
)

// Row is what the report sums charges by. Its Kind is spelled as Kind.String does.
type Row struct {
	model.Function
	Kind string
}

// Target is some charges to locate, such as a row's or a cause's.
type Target struct {
	// A charge is one of them if HasKind accepts its kind, and Covers its stack.
	HasKind func(Kind) bool
	Covers  func(model.StackID) bool
}

// Target returns the row's charges.
func (r Row) Target(stacks *model.Stacks) Target {
	hasKind := func(kind Kind) bool { return kind.String() == r.Kind }
	return Target{hasKind, func(stack model.StackID) bool { return stacks.Function(stack) == r.Function }}
}

// Occurrence is a stretch of a thread's life that belongs to a row.
type Occurrence struct {
	model.Interval
	// Share is how much of the stretch does.
	Share  float32
	Thread model.ThreadID
	// Cause says that the row's code ran or was blocked there. Otherwise the thread waited for that code.
	Cause bool
}

// Locator finds where in time the charges of a row arose. A bucket's division is known only after all sweeps, so it keeps
// their ledger, and sweeps again for each row. It holds no part of the index, and serves one caller at a time.
type Locator struct {
	options   Options
	total     *ledger
	handOvers handOvers
}

// NewLocator makes the first sweeps.
func NewLocator(ix *index.Index, hosts []capacity.Host, options Options) *Locator {
	options.waste = waste.Find(ix)
	total, _ := sweepAll(ix, hosts, options)
	return &Locator{options, total, total.close(ix.Trace, options.waste).handOvers}
}

// Locate passes a target's occurrences to found, in no order. Those of its causes may overlap. Each moment of waiting occurs
// exactly once among the rows of its kind, and a row's add up to its waiting time but for the samples' grain.
func (l *Locator) Locate(ix *index.Index, hosts []capacity.Host, target Target, found func(Occurrence)) error {
	const budget = 8 << 20
	f := &finder{
		Reader: ix.NewReader(), Locator: l, target: target, found: found, store: store.New(budget), preempted: ix.Stacks.Find(model.Preempted),
		labels: map[accountKey]label{}, charged: map[bucketKey]label{}, shares: map[divisionKey]*division{},
	}
	for _, sum := range l.total.summaries() {
		cause, as := l.total.Buckets[sum.Entry.Cause], label{sum.Entry.Kind, l.total.detailOf(sum)}
		if f.sharesOf(cause, as).covered > 0 {
			f.labels[accountKey{cause.Key, as.kind}], f.charged[cause.Key] = as, as
		}
	}
	locks := locksByHost(ix)
	for i := 0; len(f.charged) > 0 && i < len(hosts); i++ {
		part := &partition{host: &hosts[i], during: l.options.Within, parked: capacity.ParkedOn(hosts[i]), locks: locks[hosts[i].Name], allowance: freeSegments}
		s := newSweep(ix, part, &l.options, &workspace{})
		s.finder, s.comparer.finder = f, f
		f.common, f.grouped = map[any]*store.Cover{}, map[*processState]model.Interval{}
		s.run()
		f.spreadShared(part)
	}
	return f.store.Close()
}

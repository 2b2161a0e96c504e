package blame

import (
	"holdup/internal/analysis/waste"
	"holdup/internal/memo"
	"holdup/internal/model"
)

// ledger has the totals of one sweep, or of several. Its exported fields say all, and its times are nanoseconds.
type ledger struct {
	// Buckets and Accounts are in the order of their first use, so that sums come out the same every time.
	Buckets  []*bucket
	Accounts []account

	Idle, OnDevice, Denied, Unrecorded, Worked float64

	byKey  memo.Map[bucketKey, *bucket]
	places memo.Map[entry, int]
}

// entry is what time is entered under: a root cause, and the waits that it caused.
type entry struct {
	Cause        bucketID
	Object       model.ObjectID
	Site, Region model.StackID
	Kind         Kind
	// WasMPI says that Kind is OffCPU in place of a kind of MPI.
	WasMPI bool
}

type account struct {
	Entry      entry
	Wait, Lost float64
}

func (a *account) weight() float64 { return Charge{Wait: a.Wait, Lost: a.Lost}.Weight() }

func newLedger() *ledger { return &ledger{} }

// bucket returns the one with a key, which is new if there was none.
func (l *ledger) bucket(key bucketKey) *bucket {
	b, found := l.byKey.Get(key.hint(), key)
	if !found {
		b = &bucket{Key: key, id: bucketID(len(l.Buckets))}
		l.Buckets = append(l.Buckets, b)
		l.byKey.Put(key.hint(), key, b)
	}
	return b
}

// forStack returns the bucket that goes wholly to a stack.
func (l *ledger) forStack(stack model.StackID) *bucket { return l.bucket(bucketKey{Stack: stack}) }

// sides gives a bucket of lateness its two sides.
func (l *ledger) sides(lateness *bucket) (late, waiting *bucket) {
	if lateness.late == nil {
		lateness.late = l.bucket(bucketKey{Purpose: forLateSide, Stack: lateness.Key.Stack, Other: lateness.Key.Other})
		lateness.waiting = l.bucket(bucketKey{Purpose: forWaitingSide, Stack: lateness.Key.Other, Other: lateness.Key.Stack})
	}
	return lateness.late, lateness.waiting
}

func (l *ledger) charge(e entry, wait, lost float64) {
	cause := l.Buckets[e.Cause]
	if cause.lastAccount == 0 || l.Accounts[cause.lastAccount-1].Entry != e {
		hint := (uint32(e.Cause)*31+uint32(e.Site))*31 + uint32(e.Object) + uint32(e.Kind)<<8
		at, known := l.places.Get(hint, e)
		if !known {
			at = len(l.Accounts)
			l.Accounts = append(l.Accounts, account{Entry: e})
			l.places.Put(hint, e, at)
		}
		cause.lastAccount = at + 1
	}
	a := &l.Accounts[cause.lastAccount-1]
	a.Wait += wait
	a.Lost += lost
}

// merge adds another ledger's totals, times a weight.
func (l *ledger) merge(other *ledger, weight float64) {
	own := make([]*bucket, len(other.Buckets))
	for id, b := range other.Buckets {
		own[id] = l.bucket(b.Key)
	}
	for id, b := range other.Buckets {
		sum := own[id]
		sum.Samples.merge(b.Samples, weight)
		sum.LossSamples.merge(b.LossSamples, weight)
		sum.Nearby.merge(b.Nearby, weight)
		sum.Idleness += b.Idleness * weight
		sum.Compared += b.Compared * weight
		for _, time := range b.Times.Entries {
			sum.Times.add(own[time.Bucket].id, time.Nanos*weight)
		}
	}
	for _, a := range other.Accounts {
		a.Entry.Cause = own[a.Entry.Cause].id
		l.charge(a.Entry, a.Wait*weight, a.Lost*weight)
	}
	l.Idle += other.Idle * weight
	l.OnDevice += other.OnDevice * weight
	l.Denied += other.Denied * weight
	l.Unrecorded += other.Unrecorded * weight
	l.Worked += other.Worked * weight
}

// divide says which stacks a bucket's time goes to. For lateness, that is known once divideLateness has run.
func (l *ledger) divide(b *bucket) []share {
	if b.divided != nil {
		return b.divided
	}
	evidence := b
	if b.Key.Purpose == forUnattributed {
		if process := l.bucket(bucketKey{Purpose: forProcess, Process: b.Key.Process}); len(process.Samples)+len(process.Nearby) > 0 {
			evidence = process
		}
	}
	switch {
	case len(evidence.Samples) > 0:
		b.divided = evidence.Samples.shares()
	case len(evidence.Nearby) > 0:
		b.divided = evidence.Nearby.shares()
	default:
		b.divided = []share{{b.Key.Stack, 1}}
	}
	return b.divided
}

// summary is the accounts of one cause and kind.
type summary struct {
	account
	largest *account
	objects map[model.ObjectID]bool
}

func (l *ledger) summaries() []*summary {
	var ordered []*summary
	byCause := map[entry]*summary{}
	for i := range l.Accounts {
		a := &l.Accounts[i]
		key := entry{Cause: a.Entry.Cause, Kind: a.Entry.Kind, WasMPI: a.Entry.WasMPI}
		sum := byCause[key]
		if sum == nil {
			sum = &summary{account{Entry: key}, a, map[model.ObjectID]bool{}}
			byCause[key] = sum
			ordered = append(ordered, sum)
		}
		sum.Wait += a.Wait
		sum.Lost += a.Lost
		sum.objects[a.Entry.Object] = true
		if a.weight() > sum.largest.weight() {
			sum.largest = a
		}
	}
	return ordered
}

func (l *ledger) detailOf(sum *summary) *Detail {
	key, largest := &l.Buckets[sum.Entry.Cause].Key, sum.largest.Entry
	return &Detail{
		Object: largest.Object, Waiter: largest.Site, Region: largest.Region, Waited: sum.Wait > 0, Objects: len(sum.objects),
		Blocked: key.Blocked, WakeUp: key.Purpose == forWakeUp, Phase: key.Phase,
		Signalled: key.Purpose == forRelease && !key.Holding,
		TimedOut:  key.Purpose == forProcess, Sampled: key.Purpose > forUnexplained, Busy: key.Purpose == forWaste,
		OnDevice: key.Purpose == forDevice, InMPI: sum.Entry.WasMPI || sum.Entry.Kind.isMPI(),
	}
}

// at returns the kind that a stack's share of an account is charged under. The stack that stands for preemption may be a part
// of some lateness.
func (k Kind) at(stack, preempted model.StackID) Kind {
	if stack == preempted && preempted != model.UnknownStack {
		return OffCPU
	}
	return k
}

func seconds(nanos float64) float64 { return nanos / float64(model.Second) }

// close divides the buckets among stacks. Nothing may be added afterwards.
func (l *ledger) close(trace *model.Trace, wastes *waste.Table) Result {
	l.divideLateness(trace)
	result := Result{
		Idle: seconds(l.Idle), Denied: seconds(l.Denied), Unrecorded: seconds(l.Unrecorded), Worked: seconds(l.Worked),
		Idleness: map[model.StackID]float64{}, OnDevice: seconds(l.OnDevice), ledger: l, Waste: wastes,
	}
	preempted := trace.Stacks.Find(model.Preempted)
	for _, sum := range l.summaries() {
		cause, kind, detail := l.Buckets[sum.Entry.Cause], sum.Entry.Kind, l.detailOf(sum)
		wait, lost, key := seconds(sum.Wait), seconds(sum.Lost), &cause.Key
		result.Wait += wait
		result.Lost += lost
		if kind == Unexplained {
			result.Unexplained += lost
		}
		if key.Purpose == forWaste {
			result.Wasted += lost
		}
		// A long wait may idle a core only near its end, and then that is the code that lost it.
		if len(cause.LossSamples) > 0 {
			for _, part := range cause.LossSamples.shares() {
				result.Charges = append(result.Charges, Charge{part.stack, kind, 0, lost * part.fraction, detail})
			}
			lost = 0
		}
		for _, part := range l.divide(cause) {
			result.Charges = append(result.Charges, Charge{part.stack, kind.at(part.stack, preempted), wait * part.fraction, lost * part.fraction, detail})
		}
	}
	if wastes != nil {
		result.Charges = chargeToWaste(result.Charges, wastes, trace.Stacks)
		result.handOvers = findHandOvers(result.Charges)
		result.handOvers.charge(result.Charges, trace.Stacks)
	}
	for _, cause := range l.Buckets {
		if cause.Idleness > 0 {
			for _, part := range l.divide(cause) {
				result.Idleness[part.stack] += seconds(cause.Idleness) * part.fraction
			}
		}
	}
	return result
}

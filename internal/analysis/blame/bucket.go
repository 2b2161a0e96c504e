package blame

import (
	"maps"
	"slices"

	"holdup/internal/format"
	"holdup/internal/model"
)

// weights is a distribution over stacks.
type weights map[model.StackID]float64

func (w *weights) add(stack model.StackID, weight float64) {
	if weight <= 0 {
		return
	}
	if *w == nil {
		*w = weights{}
	}
	(*w)[stack] += weight
}

func (w *weights) merge(other weights, factor float64) {
	for stack, weight := range other {
		w.add(stack, weight*factor)
	}
}

// share is a stack's part of a whole.
type share struct {
	stack    model.StackID
	fraction float64
}

// shares are sorted by stack, so that sums come out the same every time.
func (w weights) shares() []share {
	var total float64
	shares := make([]share, 0, len(w))
	for _, stack := range slices.Sorted(maps.Keys(w)) {
		shares = append(shares, share{stack, w[stack]})
		total += w[stack]
	}
	for i := range shares {
		shares[i].fraction /= total
	}
	return shares
}

// purpose says what a bucket's time is, and so how it is divided.
type purpose uint8

const (
	forStack        purpose = iota // all goes to the stack
	forWakeUp                      // the same, for the time from a release until the waiter runs
	forDevice                      // the same, for an operation on a device, or for one that has no record
	forWaste                       // the same, for CPU time that is not the program's work
	forUnexplained                 // the same, for a wait there that nothing is seen to end
	forRelease                     // what threads ran until they released from the stack
	forLateness                    // the extra work of those who came late from the stack, over those who waited in the other
	forLateSide                    // what those late threads ran since they last met the waiting ones
	forWaitingSide                 // what the waiting ones ran
	forSerial                      // what threads with this entry ran while cores were free
	forIdleness                    // what they ran while others waited
	forProcess                     // what the process ran while threads waited for nobody in particular
	forUnattributed                // the same; the stack stands in when the process has nothing to blame
)

// bucketKey identifies a bucket in every ledger.
type bucketKey struct {
	Stack, Other model.StackID
	Process      model.ProcessID
	Purpose      purpose
	// Blocked is the kind of call that the code was blocked in, or work.
	Blocked format.WaitKind
	Phase   Phase
	// Holding keeps a lock's holds apart from what led up to a signal.
	Holding bool
}

func (k *bucketKey) hint() uint32 {
	return uint32(k.Stack)*31 + uint32(k.Other)*257 + uint32(k.Purpose)
}

// bucketID is a bucket's place in its ledger.
type bucketID int32

// bucket is a root cause. Exact time is charged to it, and divided among stacks at the end. All times are nanoseconds.
type bucket struct {
	Key     bucketKey
	Samples weights
	// LossSamples weighs the same samples by the cores that the wait was idling at their instants.
	LossSamples weights
	// Nearby serves if no sample fell within the bucket's time. After that, the key's stack does.
	Nearby weights
	// Idleness is its part of the undirected metric.
	Idleness float64
	// Compared is, for lateness, the waiting whose sides have been compared. Times is, for a side, its time by root cause.
	Compared float64
	Times    tally

	id bucketID
	// late and waiting are the sides of lateness, once they have been needed.
	late, waiting *bucket
	// lastAccount is one more than the place of the account that it was last charged under.
	lastAccount int
	divided     []share
}

// isBlocked reports whether a bucket is a call that was blocked on the outside.
func (b *bucket) isBlocked() bool { return b.Key.Blocked != format.WaitWork }

// isActivity reports whether a bucket's time is what the culprit did in that very time.
func (b *bucket) isActivity() bool {
	return b.Key.Purpose != forWakeUp && b.Key.Purpose != forLateness && b.Key.Purpose != forUnattributed
}

// leadsTo notes the copy of the bucket's stack that some of its time ended in, which takes that time if there is no sample.
func (b *bucket) leadsTo(stack model.StackID, nanos float64) {
	if len(b.Samples) == 0 {
		b.Nearby.add(stack, nanos)
	}
}

// tally is time by bucket, in the order of their first use.
type tally struct {
	Entries []tallyEntry
	// places is needed only for more entries than a search is good for.
	places map[bucketID]int
}

type tallyEntry struct {
	Bucket bucketID
	Nanos  float64
}

func (t *tally) add(id bucketID, nanos float64) {
	const searched = 8
	for i := range t.Entries[:min(len(t.Entries), searched)] {
		if t.Entries[i].Bucket == id {
			t.Entries[i].Nanos += nanos
			return
		}
	}
	if at, known := t.places[id]; known {
		t.Entries[at].Nanos += nanos
		return
	}
	if len(t.Entries) >= searched {
		if t.places == nil {
			t.places = map[bucketID]int{}
		}
		t.places[id] = len(t.Entries)
	}
	t.Entries = append(t.Entries, tallyEntry{id, nanos})
}

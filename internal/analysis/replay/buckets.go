package replay

import (
	"math/bits"

	"holdup/internal/memo"
	"holdup/internal/model"
	"holdup/internal/store"
)

const (
	// batchSamples is how many samples a bucket takes before the next one of its kind begins.
	batchSamples = 32
	// That doubles after every so many full batches of a part, so that memory does not follow the run's length.
	batchesPerSize = 1 << 12
)

// buckets is a tree of ever more alike stretches of work: by the thread's role, by the two sites that bound them, by
// thread, by length, and last in batches through time. Most stretches have no sample of their own, and even a long one has
// few. So a stretch is taken to be made as its bucket is, and a bucket as its parent unless its samples differ.
type buckets struct {
	// parents has each bucket's, which comes before it.
	parents []int32
	shared  map[child]int32
	samples []partSamples
}

// child identifies a bucket that several threads may have: that of a role, or of two sites within one.
type child struct{ parent, first, second int32 }

type partSamples struct {
	table store.Table[sample]
	ids   *partIDs
}

type sample struct {
	bucket, place int32
	thread        model.ThreadID
	weight        float32
}

func newBuckets() *buckets { return &buckets{parents: make([]int32, 1), shared: map[child]int32{}} }

// merge adds a part's tree, and says what became of its ids.
func (b *buckets) merge(part *bucketBuilder, ids *partIDs) {
	ids.buckets = make([]int32, len(part.nodes))
	for own := 1; own < len(part.nodes); own++ {
		node := &part.nodes[own]
		key := child{ids.buckets[node.parent], node.first, node.second}
		id, known := b.shared[key]
		if !known || !node.isShared {
			id = int32(len(b.parents))
			b.parents = append(b.parents, key.parent)
		}
		if node.isShared {
			b.shared[key] = id
		}
		ids.buckets[own] = id
	}
	b.samples = append(b.samples, partSamples{part.samples.Finish(), ids})
}

// bucketBuilder is the tree of one part.
type bucketBuilder struct {
	nodes    []node
	shared   map[child]int32
	contexts memo.Map[context, int32]
	samples  store.Builder[sample]
	full     int // batches
}

type node struct {
	child
	isShared bool
	samples  int32
	// byLength has a thread's children by their lengthClass, and batch is the child that takes a length's samples now.
	byLength []int32
	batch    int32
}

type context struct {
	thread   model.ThreadID
	region   model.StackID
	from, to bound
}

// bound is where work begins or ends. A region's fork and its closing barrier have one stack, so it also tells a wait of
// the thread's own from a place that another waited for.
type bound int32

func waitAt(stack model.StackID) bound    { return bound(2 * stack) }
func releaseAt(stack model.StackID) bound { return bound(2*stack + 1) }

func newBucketBuilder(s *store.Store) *bucketBuilder {
	return &bucketBuilder{nodes: make([]node, 1), shared: map[child]int32{}, samples: store.NewBuilder[sample](s, store.Layout{})}
}

func (b *bucketBuilder) add(parent int32) int32 {
	b.nodes = append(b.nodes, node{child: child{parent: parent}})
	return int32(len(b.nodes) - 1)
}

func (b *bucketBuilder) ensureShared(key child) int32 {
	id, known := b.shared[key]
	if !known {
		id = b.add(key.parent)
		b.nodes[id].child, b.nodes[id].isShared = key, true
		b.shared[key] = id
	}
	return id
}

// of returns the bucket of one thread's work between two bounds.
func (b *bucketBuilder) of(at context, entry model.StackID) int32 {
	hint := uint32(at.from)*61 + uint32(at.to)
	id, known := b.contexts.Get(hint, at)
	if !known {
		role := b.ensureShared(child{0, int32(entry), int32(at.region)})
		id = b.add(b.ensureShared(child{role, int32(at.from), int32(at.to)}))
		b.contexts.Put(hint, at, id)
	}
	return id
}

// batchFor returns the bucket that takes the next samples of a length.
func (b *bucketBuilder) batchFor(own int32, class int) int32 {
	if missing := class + 1 - len(b.nodes[own].byLength); missing > 0 {
		b.nodes[own].byLength = append(b.nodes[own].byLength, make([]int32, missing)...)
	}
	byLength := b.nodes[own].byLength
	if byLength[class] == 0 {
		byLength[class] = b.add(own)
	}
	batch := b.nodes[byLength[class]].batch
	if batch != 0 && b.nodes[batch].samples >= batchSamples<<(b.full/batchesPerSize) {
		batch = 0
		b.full++
	}
	if batch == 0 {
		batch = b.add(byLength[class])
		b.nodes[byLength[class]].batch = batch
	}
	return batch
}

// lengthClass has four classes to a doubling. Extra work shows as length, wherever it falls.
func lengthClass(length model.Nanos) int {
	units := uint64(length>>10) | 4
	shift := bits.Len64(units) - 3
	return shift<<2 + int(units>>shift)
}

// bucketOf takes the samples of the step that the thread is ending, and returns their bucket. Of the step's time off the
// CPU, the part that it was queued for a core does not count.
func (w *writer) bucketOf(at context, work model.Nanos, offCPU, queued float64) int32 {
	b := w.buckets
	own, class := b.of(at, w.Thread.Entry), lengthClass(work)
	sampled := func() bool { return w.nextSample < w.Samples.Len() && w.Samples.At(w.nextSample).Time <= w.now }
	if !sampled() {
		if byLength := b.nodes[own].byLength; class < len(byLength) && byLength[class] != 0 {
			return b.nodes[byLength[class]].batch
		}
		return own
	}
	batch, offCPUShare := b.batchFor(own, class), max(0, 1-queued/max(1, offCPU))
	for ; sampled(); w.nextSample++ {
		taken := w.Samples.At(w.nextSample)
		place := placeID(&w.places, Place{Stack: taken.Stack, Region: w.region, Held: taken.Held})
		weight := (float64(taken.CPU) + float64(taken.OffCPU)*offCPUShare) * max(1, w.scale.weight)
		b.samples.Append(sample{batch, place, w.Thread.ID, float32(weight)})
		b.nodes[batch].samples++
		w.places.rows[place].Time += model.Nanos(weight)
		w.places.rows[place].Samples++
	}
	return batch
}

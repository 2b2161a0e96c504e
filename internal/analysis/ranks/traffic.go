package ranks

import (
	"maps"
	"slices"

	"holdup/internal/index"
	"holdup/internal/memo"
	"holdup/internal/model"
	"holdup/internal/stage"
)

// maxCells bounds the matrix. With more pairs than that, its cells stand for blocks of ranks.
const maxCells = 1 << 18

// Volume counts messages, or collective calls.
type Volume struct{ Count, Bytes int64 }

func (v *Volume) add(other Volume) { v.Count, v.Bytes = v.Count+other.Count, v.Bytes+other.Bytes }

// Cell is what the ranks from From on sent to those from To on.
type Cell struct {
	From, To int
	Volume
}

// Traffic is what a world's ranks sent.
type Traffic struct {
	// Matrix has the pairs that exchanged something, by sender and then receiver. Each side of a cell is Block ranks.
	Matrix []Cell
	Block  int
	// Sent, Received and Collectives are by place in the world's Ranks.
	Sent, Received, Collectives []Volume
}

// TrafficOf counts the transfers that began within an interval.
func TrafficOf(ix *index.Index, world *model.World, within model.Interval) Traffic {
	return trafficOf(ix, world, within, maxCells)
}

func trafficOf(ix *index.Index, world *model.World, within model.Interval, mostCells int) Traffic {
	t := Traffic{Block: 1}
	cells := map[[2]int]Volume{}
	_ = stage.Run(ix.Context(), len(world.Ranks), func(i int) *rankTraffic { // ix.Err tells of a failure
		return trafficOfRank(ix, world.Ranks[i], within)
	}, func(_ int, own *rankTraffic) {
		t.Sent, t.Received, t.Collectives = append(t.Sent, own.sent), append(t.Received, own.received), append(t.Collectives, own.collectives)
		for pair, volume := range own.pairs.All() {
			enter(cells, pair[0], pair[1], t.Block, *volume)
		}
		for len(cells) > mostCells {
			t.Block *= 2
			cells = coarsen(cells, t.Block)
		}
	})
	for _, at := range slices.SortedFunc(maps.Keys(cells), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
		t.Matrix = append(t.Matrix, Cell{at[0], at[1], cells[at]})
	}
	return t
}

// rankTraffic is one rank's part of the traffic.
type rankTraffic struct {
	sent, received, collectives Volume
	// pairs is by sender and receiver. A message from a rank that left no trace is known by its receive.
	pairs memo.Map[[2]int, *Volume]
}

func trafficOfRank(ix *index.Index, p *model.Process, within model.Interval) *rankTraffic {
	t := &rankTraffic{}
	transfers := ix.Transfers(p)
	first, end := transfers.After(within.Begin-1), transfers.After(within.End)
	transfers = ix.Messages[p.ID].Transfers.Cursor(ix.Store, nil) // What is counted needs no translating.
	for i := first; i < end; i++ {
		transfer := transfers.At(i)
		one := Volume{1, transfer.Bytes}
		switch peer := int(transfer.Peer); {
		case transfer.Void:
		case transfer.Role == model.Collective:
			t.collectives.add(one)
		case peer == model.NoPeer || peer >= p.World.Size:
		case transfer.Role == model.Sends:
			t.sent.add(one)
			t.between(p.Rank, peer).add(one)
		case transfer.Role == model.Receives && transfer.Closed:
			t.received.add(one)
			if p.World.Process(transfer.Peer) == nil {
				t.between(peer, p.Rank).add(one)
			}
		}
	}
	return t
}

func (t *rankTraffic) between(from, to int) *Volume {
	hint, pair := uint32(2*from+to), [2]int{from, to}
	volume, found := t.pairs.Get(hint, pair)
	if !found {
		volume = &Volume{}
		t.pairs.Put(hint, pair, volume)
	}
	return volume
}

func enter(cells map[[2]int]Volume, from, to, block int, more Volume) {
	at := [2]int{from - from%block, to - to%block}
	sum := cells[at]
	sum.add(more)
	cells[at] = sum
}

func coarsen(cells map[[2]int]Volume, block int) map[[2]int]Volume {
	coarse := map[[2]int]Volume{}
	for at, volume := range cells {
		enter(coarse, at[0], at[1], block, volume)
	}
	return coarse
}

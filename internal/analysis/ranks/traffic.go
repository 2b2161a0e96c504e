package ranks

import (
	"maps"
	"slices"

	"holdup/internal/index"
	"holdup/internal/model"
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

// TrafficOf counts the transfers that began within an interval. A message from a rank that left no
// trace is known by its receive.
func TrafficOf(world *model.World, within model.Interval) Traffic {
	count := len(world.Ranks)
	t := Traffic{Block: 1, Sent: make([]Volume, count), Received: make([]Volume, count), Collectives: make([]Volume, count)}
	cells := map[[2]int]Volume{}
	for i, p := range world.Ranks {
		for transfer := range index.Transfers(p) {
			if transfer.Void || transfer.Begin < within.Begin || transfer.Begin > within.End {
				continue
			}
			one := Volume{1, transfer.Bytes}
			switch peer := int(transfer.Peer); {
			case transfer.Role == model.Collective:
				t.Collectives[i].add(one)
			case peer == model.NoPeer || peer >= world.Size:
			case transfer.Role == model.Sends:
				t.Sent[i].add(one)
				enter(cells, p.Rank, peer, t.Block, one)
			case transfer.Role == model.Receives && transfer.Closed:
				if t.Received[i].add(one); world.Process(transfer.Peer) == nil {
					enter(cells, peer, p.Rank, t.Block, one)
				}
			}
			for len(cells) > maxCells {
				t.Block *= 2
				cells = coarsen(cells, t.Block)
			}
		}
	}
	for _, at := range slices.SortedFunc(maps.Keys(cells), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
		t.Matrix = append(t.Matrix, Cell{at[0], at[1], cells[at]})
	}
	return t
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

package build_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/tracetest"
)

// anyJob draws ranks that make any calls and tell anything of them, as a damaged trace would.
func anyJob(t *rapid.T) *tracetest.Run {
	number := func(label string) uint64 {
		return rapid.SampledFrom([]uint64{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 4, 1000, 1 << 22, math.MaxInt32, 1 << 31, 1 << 32, 1 << 63, math.MaxUint64}).Draw(t, label)
	}
	size := rapid.IntRange(1, 4).Draw(t, "size")
	run, ranks := tracetest.NewJob(size, rapid.IntRange(1, size).Draw(t, "ranks on a host"))
	groups := uint64(1000) // clear of the ids that the scripts give out
	for range rapid.IntRange(0, 80).Draw(t, "steps") {
		rank := rapid.SampledFrom(ranks).Draw(t, "rank")
		stack := rapid.SampledFrom([]string{"", "main>a", "main>b"}).Draw(t, "stack")
		length, peer := rapid.SampledFrom([]float64{0, 0.01, 1, 3, 300}).Draw(t, "length"), rapid.IntRange(0, size).Draw(t, "peer")
		kind := format.WaitKind(rapid.IntRange(0, len(spec.Waits)-1).Draw(t, "kind"))
		if kind.Rule() != spec.Message && kind != format.WaitInit && kind != format.WaitFile {
			kind = []format.WaitKind{format.WaitMessage, format.WaitCollective}[kind%2]
		}
		detail := func() tracetest.Event {
			group := rapid.SampledFrom([]uint64{rank.Group, rank.Group, rank.Group, groups, 0}).Draw(t, "group")
			a, b, c, request := number("a"), number("b"), number("c"), number("request")
			return rapid.SampledFrom([]tracetest.Event{
				format.Send{Group: group, Peer: a, Tag: b, Bytes: c, Request: request},
				format.Post{Group: group, Peer: a, Request: request},
				format.Receive{Group: group, Peer: a, Tag: b, Bytes: c, Request: request},
				format.Peek{Group: group, Peer: a, Tag: b},
				format.Collective{Group: group, Round: a, Shape: b, Root: c, Bytes: c, Request: request},
				format.Complete{Request: request, Outcome: a},
			}).Draw(t, "detail")
		}
		rapid.SampledFrom([]func(){
			func() { rank.Work(stack, peer) },
			func() { rank.Send(peer, 0, stack, length) },
			func() { rank.Receive(peer, 0, stack, length) },
			func() { rank.Allreduce(stack, length) },
			func() { rank.Call(kind, "MPI_Any", stack, length) },
			func() { rank.Call(kind, "MPI_Any", stack, length, detail()) },
			func() { rank.Call(kind, "MPI_Any", stack, length, detail(), detail(), detail()) },
			func() { rank.Stuck(kind, "MPI_Any", stack, peer-1).Pass(length) },
			func() { rank.Emit(format.Begin{Kind: kind, Object: groups, Holder: number("peer")}).Pass(length) },
			func() { rank.Emit(detail()) },
			func() { rank.Emit(format.Gap{}).Pass(length) },
			func() { rank.Die(length) },
			func() { rank.Skew(length*1e3, float64(peer)*1e-4) },
			func() { rank.Declare(format.Rank{Rank: number("rank"), Size: number("size") % 9999}) },
			func() { ranks = append(ranks, rank.On(peer, int(number("member")))) },
			func() { ranks = append(ranks, rank.Between([]int{peer}, []int{int(number("member"))})) },
			func() { ranks = append(ranks, rank.In(rank.Create("helper"))) },
			func() { ranks = append(ranks, rank.Spawn("child").AsRank(peer, size)) },
			func() { rank.NewTeam(2).Run(stack, func(n int, thread *tracetest.Thread) { thread.Work(stack, n) }) },
			func() {
				groups++
				runs := []uint64{number("first"), number("count"), number("stride"), number("first"), number("count")}
				rank.Declare(format.Group{ID: groups, Parent: groups - number("parent"), Members: runs, Remote: runs[peer:]})
			},
		}).Draw(t, "step")()
	}
	if rapid.Bool().Draw(t, "finalized") {
		tracetest.Finalize(ranks[:size])
	}
	return run
}

func TestAnyJobAddsUpWholeAndInParts(t *testing.T) { checkWholeAndParts(t, anyJob) }

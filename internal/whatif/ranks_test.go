package whatif_test

import (
	"testing"

	"holdup/internal/format"
	"holdup/internal/model"
	"holdup/internal/tracetest"
	"holdup/internal/whatif"
)

// job takes a millisecond to start, and another to end.
func job(t *testing.T, size int, script func(ranks []*tracetest.Rank)) trial {
	t.Helper()
	run, ranks := tracetest.NewJob(size, size)
	script(ranks)
	tracetest.Finalize(ranks)
	return try(t, run)
}

func TestMessagesThatNobodyWaitedFor(t *testing.T) {
	for bytes, want := range map[uint64]float64{8: 53, 1 << 20: 74} {
		tr := job(t, 2, func(ranks []*tracetest.Rank) {
			sender, receiver := ranks[0], ranks[1]
			sender.Work("main>pack", 40).Call(format.WaitMessage, "MPI_Send", "main", 1, format.Send{Group: sender.Group, Peer: 1, Bytes: bytes})
			sender.Work("main>rest", 50)
			receiver.Work("main>prepare", 21).Receive(0, 0, "main", 20)
		})
		// The receive was posted in time, but only a large message needs that.
		tr.want(cut("pack", 100), want)
	}
	tr := job(t, 2, func(ranks []*tracetest.Rank) {
		ranks[0].Work("main>pack", 30).Send(1, 0, "main", 1)
		ranks[1].Post(1).Work("main>prepare", 50).Await("main", 1, ranks[1].Got(0, 0, 1)).Work("main>unpack", 10)
	})
	tr.wantCaveats(tr.want(cut("prepare", 100), 43), "wildcard-receives")
	tr.want(whatif.Changes{IdealNetwork: true}, 62)
}

func TestCollectivesGoByTheirShapes(t *testing.T) {
	// Rank 1 comes last, and has the most to do afterwards. Without its first part it needs others, by the shape.
	for _, each := range []struct {
		shape model.Shape
		root  int
		want  float64
	}{{model.NToN, 0, 83}, {model.OneToN, 0, 63}, {model.OneToN, 1, 53}, {model.NToOne, 0, 53}, {model.NToOne, 1, 83}, {model.Scan, 0, 63}} {
		tr := job(t, 3, func(ranks []*tracetest.Rank) {
			for number, rank := range ranks {
				before := []int{10, 40, 30}[number]
				rank.Work([]string{"main>a", "main>b", "main>c"}[number], before)
				rank.Call(format.WaitCollective, "MPI_Any", "main", float64(41-before), rank.Round(int(each.shape), each.root, 0))
			}
			ranks[1].Work("main>rest", 50)
		})
		tr.want(cut("b", 100), each.want)
	}
}

func TestBalancingACollective(t *testing.T) {
	tr := job(t, 4, func(ranks []*tracetest.Rank) {
		for range 5 {
			for number, rank := range ranks {
				rank.Work("main>solve", 2+4*number).Allreduce("main>residual", float64(13-4*number))
			}
		}
	})
	tr.want(balance("MPI_Allreduce"), 47)
	tr.want(balance("residual"), 47)
	tr.want(whatif.Changes{IdealNetwork: true}, 72)
	tr.want(cut("MPI_Allreduce", 40), 75)
	tr.want(cut("main", 50), 41) // All but the transfers is halved.
}

func TestALoopOfTestsEndsWithItsMessage(t *testing.T) {
	tr := job(t, 2, func(ranks []*tracetest.Rank) {
		ranks[0].Work("main>pack", 40).Send(1, 0, "main", 1)
		ranks[1].Post(1).Await("main>poll", 15).Await("main>poll", 15).Await("main>poll", 11, ranks[1].Got(0, 0, 1)).Work("main>unpack", 10)
	})
	tr.want(cut("pack", 75), 23)
}

func TestCallsThatOnlyStartTransfers(t *testing.T) {
	// The calls take a microsecond each, so that a rank gets through them in one turn.
	tr := job(t, 2, func(ranks []*tracetest.Rank) {
		for range 5 {
			for number, rank := range ranks {
				other := uint64(1 - number)
				rank.Work([]string{"main>refine", "main>smooth"}[number], 10-4*number)
				rank.Call(format.WaitTransfer, "MPI_Irecv", "main", 0.001, format.Post{Group: rank.Group, Peer: other + 1, Request: 1})
				rank.Call(format.WaitTransfer, "MPI_Isend", "main", 0.001, format.Send{Group: rank.Group, Peer: other, Bytes: 8, Request: 2})
				rank.Await("main", float64(1+4*number), rank.Got(int(other), 0, 1), format.Complete{Request: 2})
			}
		}
	})
	tr.want(cut("refine", 20), 2+5*9.002)
	tr.want(cut("refine", 100), 2+5*7.003-0.001)
}

func TestARanksLoadIncludesItsTeam(t *testing.T) {
	// The masters have the same work, and only rank 0's second thread has more.
	tr := job(t, 2, func(ranks []*tracetest.Rank) {
		for number, rank := range ranks {
			team := rank.NewTeam(2)
			for range 5 {
				team.Run("main>sweep", func(member int, thread *tracetest.Thread) {
					if thread.Work("sweep>kernel", 4); number == 0 && member == 1 {
						thread.Work("sweep>refine", 16)
					}
				})
				rank.Allreduce("main>residual", float64(1+16*number))
			}
		}
	})
	tr.want(balance("residual"), 2+5*13)
	tr.want(balance("sweep"), 2+5*13)
	tr.want(whatif.Changes{Balance: []string{"residual", "sweep"}}, 2+5*9)
	tr.want(whatif.Changes{Balance: []string{"residual"}, Cuts: cut("refine", 50).Cuts}, 2+5*9)
}

package text_test

import (
	"testing"

	"holdup/internal/format"
	"holdup/internal/report/build"
	"holdup/internal/report/text"
	"holdup/internal/tracetest"
)

// ring has each rank wait for the one before it, and then for all. One of them is slow.
func ring(size int) (*tracetest.Run, []*tracetest.Rank) {
	run, ranks := tracetest.NewJob(size, 64)
	ranks[17].Work("main>refine_mesh", 6)
	for i, rank := range ranks {
		forNeighbour, forAll := 0.0, 6.0
		if i == 17 || i == 18 {
			forNeighbour, forAll = 6*float64(i-17), 0
		}
		rank.Work("main>smooth", 10).Send((i+1)%size, 0, "main>exchange", 0).Receive((i+size-1)%size, 0, "main>exchange", forNeighbour+0.01).
			Allreduce("main>residual", forAll+0.01)
	}
	return run, ranks
}

func TestManyRanksFitAScreen(t *testing.T) {
	run, ranks := ring(64)
	tracetest.Finalize(ranks)
	expectText(t, "job", run, build.Options{}, text.Options{})
	expectText(t, "job-ranks", run, build.Options{}, text.Options{Ranks: true})
}

func TestHungJobLeadsWithItsRanks(t *testing.T) {
	run, ranks := ring(64)
	for i, rank := range ranks {
		if i == 40 {
			rank.Work("main>converge", 900)
		} else {
			rank.Stuck(format.WaitCollective, "MPI_Allreduce", "main>residual", -1).Die(900)
		}
	}
	expectText(t, "job-hung", run, build.Options{}, text.Options{})
}

package build_test

import (
	"fmt"
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/tracetest"
)

func finalized(t *testing.T, run *tracetest.Run, ranks []*tracetest.Rank) *report.Report {
	t.Helper()
	tracetest.Finalize(ranks)
	return analyze(t, run)
}

func TestLateSenderIsItsExtraWorkAndNotTheTransfer(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	for i := range 5 {
		ranks[0].On(1, 0).Work("main>decoy", 10).Receive(0, i, "main>fetch", 9)
		ranks[1].On(1, 0).Work("main>pack", 8).Work("main>decoy", 10).Send(1, i, "main>put", 1)
	}
	r := finalized(t, run, ranks)
	wantBlame(t, r, rows{"late-sender pack": {40, 40}, "transfer put": {10, 10}})
	equal(t, "the late ranks", r.Blame[0].Ranks, []int{1})
	equal(t, "start, session, end", []float64{ms(r.MPI.Startup), ms(r.MPI.Seconds), ms(r.MPI.Shutdown), ms(r.CoreSeconds)}, []float64{1, 95, 1, 190})
	equal(t, "matrix", r.MPI.Matrix, []report.Cell{{From: 1, To: 0, Volume: report.Volume{Count: 5, Bytes: 40}}})
	equal(t, "warnings", r.Warnings, []string{})
}

func TestUnsampledWorkIsNotInTheCallThatFollows(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[0].Receive(1, 0, "main>fetch", 9)
	ranks[1].Unsampled(8)
	ranks[1].Send(0, 0, "main>put", 1)
	r := finalized(t, run, ranks)
	wantBlame(t, r, rows{"late-sender put": {8, 8}, "transfer put": {2, 2}})
	equal(t, "lost in the send", ms(regionNamed(t, r, "MPI_Send").Lost), 2.0)
	for _, region := range r.PathRegions {
		if region.Name == "MPI_Send" || region.Name == "MPI_Recv" {
			equal(t, "the path in "+region.Name, ms(region.Seconds), 1.0)
		}
	}
}

func TestWaitForAPartitionIsWhatItsSenderRan(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[0].Stuck(format.WaitMessage, "MPI_Parrived", "main>fetch", 1).Pass(10).Emit(format.End{})
	ranks[0].Work("main>decoy", 5)
	ranks[1].Work("main>fill", 10).Work("main>decoy", 5)
	wantBlame(t, finalized(t, run, ranks), rows{"late-sender fill": {10, 10}})
}

func TestLateReceiver(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[0].Work("main>decoy", 5).Send(1, 0, "main>put", 22)
	ranks[1].Work("main>unpack", 20).Work("main>decoy", 5).Receive(0, 0, "main>fetch", 2)
	wantBlame(t, finalized(t, run, ranks), rows{"late-receiver unpack": {20, 20}, "transfer fetch": {4, 4}})
}

func TestEagerSendWaitsForNobody(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[0].Send(1, 0, "main>put", 1).Work("main>decoy", 10)
	ranks[1].Work("main>decoy", 10).Receive(0, 0, "main>fetch", 1)
	wantBlame(t, finalized(t, run, ranks), rows{"transfer put": {1, 1}, "transfer fetch": {1, 1}})
}

func TestLargeMessageWaitsForItsReceiverToComeBack(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[0].Work("main>decoy", 5).Send(1, 0, "main>put", 21)
	ranks[1].Post(1).Work("main>overlap", 20).Work("main>decoy", 5).Await("main>finish", 1, ranks[1].Got(0, 0, 1))
	wantBlame(t, finalized(t, run, ranks), rows{"late-receiver overlap": {20, 20}, "transfer finish": {2, 2}})
}

func TestReceivesMatchInTheOrderOfTheirPosts(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	r0 := ranks[0]
	r0.Post(1).Post(2).Await("main>second", 30, r0.Got(1, 7, 2)).Await("main>first", 0, r0.Got(1, 7, 1))
	ranks[1].Work("main>one", 10).Send(0, 7, "main", 0).Work("main>two", 20).Send(0, 7, "main", 0)
	wantBlame(t, finalized(t, run, ranks), rows{"late-sender one": {10, 10}, "late-sender two": {20, 20}})
}

func TestTagsAndGroupsKeepMessagesApart(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[1].Send(0, 1, "main", 0).On(0, 1).Send(0, 2, "main", 0)
	ranks[1].Work("main>slow", 10).Send(0, 2, "main", 0)
	ranks[0].Receive(1, 2, "main", 10).Receive(1, 1, "main", 0).On(0, 1).Receive(1, 2, "main", 0)
	wantBlame(t, finalized(t, run, ranks), rows{"late-sender slow": {10, 10}})
}

func TestIntercommunicatorsPeerIsOfTheOtherSide(t *testing.T) {
	run, ranks := tracetest.NewJob(3, 3)
	ranks[0].Between([]int{0}, []int{1, 2}).Receive(1, 0, "main", 10)
	ranks[1].Work("main>decoy", 10)
	ranks[2].Between([]int{1, 2}, []int{0}).Work("main>slow", 10).Send(0, 0, "main", 0)
	wantBlame(t, finalized(t, run, ranks), rows{"late-sender slow": {10, 10}})
}

func TestWaitallIsChargedToTheLatestSender(t *testing.T) {
	run, ranks := tracetest.NewJob(3, 3)
	r0 := ranks[0]
	r0.Post(1).Post(2).Await("main", 30, r0.Got(1, 0, 1), r0.Got(2, 0, 2))
	ranks[1].Work("main>slow", 30).Send(0, 0, "main", 0)
	ranks[2].Work("main>quick", 10).Send(0, 0, "main", 0).Work("main>quick", 20)
	wantBlame(t, finalized(t, run, ranks), rows{"late-sender slow": {30, 30}})
}

func TestProbeWaitsAndLeavesTheMessage(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	peek := format.Peek{Group: ranks[0].Group, Peer: 1}
	ranks[0].Call(format.WaitMessage, "MPI_Probe", "main", 10, peek).Call(format.WaitMessage, "MPI_Probe", "main", 0, peek).
		Receive(1, 0, "main", 0).Receive(1, 0, "main", 5)
	ranks[1].Work("main>one", 10).Send(0, 0, "main", 0).Work("main>two", 5).Send(0, 0, "main", 0)
	wantBlame(t, finalized(t, run, ranks), rows{"late-sender one": {10, 10}, "late-sender two": {5, 5}})
}

func TestFailedPollsBelongToTheWaitThatFollows(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	r0 := ranks[0]
	r0.Post(1).Work("main>decoy", 5).Await("main>poll", 6).Await("main>poll", 6).Await("main>poll", 8, r0.Got(1, 0, 1))
	ranks[1].Work("main>slow", 20).Work("main>decoy", 5).Send(0, 0, "main", 0)
	wantBlame(t, finalized(t, run, ranks), rows{"late-sender slow": {20, 20}})
}

func TestRequestMayEndOnAnotherThread(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	helper := ranks[0].In(ranks[0].Create("helper"))
	ranks[0].Post(1).Work("main>decoy", 20)
	helper.Work("helper>decoy", 5).Await("helper", 15, helper.Got(1, 0, 1)).Finish()
	ranks[1].Work("main>slow", 15).Work("main>decoy", 5).Send(0, 0, "main", 0)
	wantBlame(t, finalized(t, run, ranks), rows{"late-sender slow": {15, 15}})
}

func TestCancelledReceiveTakesNoMessage(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[0].Post(1).Await("main", 0, format.Complete{Request: 1, Outcome: 1}).Receive(1, 0, "main", 10)
	ranks[1].Work("main>slow", 10).Send(0, 0, "main", 0)
	wantBlame(t, finalized(t, run, ranks), rows{"late-sender slow": {10, 10}})
}

func TestDelayIsFollowedAlongAChainOfRanks(t *testing.T) {
	const size = 40
	for _, sites := range []int{1, 3} {
		run, ranks := tracetest.NewJob(size, size)
		ranks[0].Work("main>slow", 10)
		for i, rank := range ranks {
			if rank.Work("main>decoy", 5); i > 0 {
				rank.Receive(i-1, 0, fmt.Sprint("main>fetch", i%sites), 10)
			}
			if i < size-1 {
				rank.Send(i+1, 0, "main>put", 0)
			}
		}
		r := finalized(t, run, ranks)
		wantBlame(t, r, rows{"late-sender slow": {390, 390}})
		equal(t, "the root", r.Blame[0].Ranks, []int{0})
	}
}

func TestLagThatCameBeforeAMeetingIsStillFound(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[0].Work("main>first", 10).Send(1, 0, "main", 0).Work("main>second", 10).Receive(1, 0, "main", 8)
	ranks[1].Work("main>slow", 8).Work("main>first", 10).Receive(0, 0, "main", 0).Work("main>second", 10).Send(0, 0, "main", 0)
	wantBlame(t, finalized(t, run, ranks), rows{"late-sender slow": {8, 8}})
}

func TestWorkBeforeAMessageThatNobodyWaitedForIsInnocent(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[0].Work("main>consume", 30).Receive(1, 0, "main", 0).Receive(1, 0, "main", 40)
	ranks[1].Work("main>produce", 20).Send(0, 0, "main", 0).Work("main>slow", 50).Send(0, 0, "main", 0)
	wantBlame(t, finalized(t, run, ranks), rows{"late-sender slow": {40, 40}})
}

func TestCollectivesWaitByTheirShape(t *testing.T) {
	// The ranks come after 10, 20 and 30 ms, and the root is rank 1.
	for shape, c := range map[model.Shape]struct {
		waits [3]float64
		want  rows
	}{
		model.NToN:         {[3]float64{20, 10, 0}, rows{"collective two": {30, 30}}},
		model.OneToN:       {[3]float64{10, 0, 0}, rows{"collective one": {10, 10}}},
		model.NToOne:       {[3]float64{0, 10, 0}, rows{"collective two": {10, 10}}},
		model.Scan:         {[3]float64{0, 0, 0}, rows{}},
		model.UnknownShape: {[3]float64{10, 0, 0}, rows{"collective one": {10, 10}}},
	} {
		run, ranks := tracetest.NewJob(3, 3)
		ranks[1].Work("main>one", 10)
		ranks[2].Work("main>two", 20)
		for i, rank := range ranks {
			rank.Work("main>decoy", 10).Call(format.WaitCollective, "MPI_Any", "main", c.waits[i], rank.Round(int(shape), 1, 0))
			rank.Work("main>decoy", 20-10*i-int(c.waits[i]))
		}
		wantBlame(t, finalized(t, run, ranks), c.want)
	}
}

func TestScanWaitsOnlyForEarlierRanks(t *testing.T) {
	run, ranks := tracetest.NewJob(3, 3)
	scan := func(i int, milliseconds float64) *tracetest.Rank {
		return ranks[i].Call(format.WaitCollective, "MPI_Scan", "main", milliseconds, ranks[i].Round(int(model.Scan), 0, 0))
	}
	ranks[0].Work("main>slow", 10)
	ranks[2].Work("main>later", 12)
	scan(0, 0).Work("main", 5)
	scan(1, 15)
	scan(2, 0).Work("main", 3)
	wantBlame(t, finalized(t, run, ranks), rows{"collective slow": {10, 10}, "transfer main": {5, 5}})
}

func TestNonBlockingCollectiveWaitsInItsWait(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[1].Work("main>slow", 30)
	for i, rank := range ranks {
		rank.Work("main>decoy", 5).Call(format.WaitTransfer, "MPI_Iallreduce", "main", 0, rank.Round(0, 0, 1)).
			Await("main", float64(30-30*i), format.Complete{Request: 1})
	}
	wantBlame(t, finalized(t, run, ranks), rows{"collective slow": {30, 30}})
}

func TestRankThatFinishesLastIsBlamed(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[0].Work("main>decoy", 10)
	ranks[1].Work("main>write_output", 30).Work("main>decoy", 10)
	r := finalized(t, run, ranks)
	wantBlame(t, r, rows{"finalize write_output": {30, 30}})
	equal(t, "useful", []float64{ms(r.MPI.Ranks[0].Useful), ms(r.MPI.Ranks[1].Useful)}, []float64{10, 40})
}

func TestRanksWaitPassesOnToItsThreadsCause(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	for i, rank := range ranks {
		rank.NewTeam(2).Run("main>step", func(number int, thread *tracetest.Thread) {
			if thread.Work("main>step>decoy", 10); i == 1 && number == 1 {
				thread.Work("main>step>slow", 20)
			}
		})
	}
	ranks[0].Allreduce("main", 20)
	ranks[1].Allreduce("main", 0)
	r := finalized(t, run, ranks)
	got := map[string]float64{}
	for _, row := range r.Blame {
		got[row.Kind+" "+row.Function] = ms(row.Lost)
	}
	// Rank 0's pool sits out the last millisecond too, but that is past the session.
	equal(t, "lost", got, map[string]float64{"collective slow": 20, "barrier slow": 20, "serial slow": 20, "serial main": 0})
	equal(t, "efficiency", percents(r.Efficiency.Factors, *r.Efficiency.MPI, r.Efficiency.OpenMP.Factors), [][3]float64{{50, 50, 100}, {66.7, 66.7, 100}, {75, 75, 100}})
}

func TestUntracedRankIsNoTransfer(t *testing.T) {
	run, ranks := tracetest.NewJob(3, 3)
	ranks[0].Receive(2, 0, "main", 10).Allreduce("main", 5)
	ranks[1].Work("main", 10).Allreduce("main", 5)
	run.Without(2)
	r := finalized(t, run, ranks[:2])
	wantBlame(t, r, rows{"message <unknown>": {10, 10}, "collective <unknown>": {10, 10}})
	wantWarningOf(t, r, "1 of the 3 ranks left no trace (2)")
	equal(t, "matrix", r.MPI.Matrix, []report.Cell{{From: 2, To: 0, Volume: report.Volume{Count: 1, Bytes: 8}}})
}

func TestRanksOfTwoJobsAreNotTakenForOne(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	for i, rank := range ranks {
		rank.Declare(format.Rank{Rank: uint64(i), Size: 2, Job: fmt.Sprint("job ", i)})
		rank.Work("main", 10)
	}
	wantWarningOf(t, finalized(t, run, ranks), "some ranks of several jobs of 2")
}

func TestMessagesThatAGapHidDoNotShiftTheRest(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[0].Emit(format.Gap{}).Pass(10).Sample("main")
	ranks[0].Receive(1, 0, "main", 20)
	ranks[1].Work("main>slow", 5).Send(0, 0, "main", 0).Work("main>slow", 25).Send(0, 0, "main", 0)
	wantBlame(t, finalized(t, run, ranks), rows{"late-sender slow": {20, 20}})
}

func TestMessagesFasterThanClockNoiseAreNotShiftedByAGap(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	const rounds, hidden = 1000, 3
	ranks[1].Emit(format.Gap{}).Pass(hidden * 0.005).Sample("main")
	for round := range rounds + hidden {
		ranks[0].Receive(1, 0, "main", 0.005)
		if round >= hidden {
			ranks[1].Unsampled(0.004)
			ranks[1].Send(0, 0, "main", 0).Unsampled(0.001)
		}
	}
	mpi := finalized(t, run, ranks).MPI
	equal(t, "late sender", ms(mpi.LateSender), rounds*0.004)
}

func wantWarningOf(t *testing.T, r *report.Report, text string) {
	t.Helper()
	if r.Complete || !strings.Contains(strings.Join(r.Warnings, "\n"), text) {
		t.Errorf("the warnings %q lack %q", r.Warnings, text)
	}
}

func TestSlowRanksNeighbourIsLateForItsOwnReason(t *testing.T) {
	const pairs = 20
	run, ranks := tracetest.NewJob(2*pairs, 2*pairs)
	for pair := range pairs {
		code, delay := "main>noise", 2
		if pair == 0 {
			code, delay = "main>slow", 12
		}
		ranks[2*pair].Work(code, delay).Send(2*pair+1, 0, "main>halo", 0).Allreduce("main>sum", float64(13-delay))
		ranks[2*pair+1].Receive(2*pair, 0, "main>halo", float64(delay)).Work("main>unpack", 1).Allreduce("main>sum", float64(12-delay))
	}
	got := map[string]float64{}
	for _, row := range finalized(t, run, ranks).Blame {
		got[row.Kind+" "+row.Function] = ms(row.Wait)
	}
	// The 400 ms in the reduction go to the extra work by its shares: 456 ms of slow, and 20 of unpack.
	equal(t, "blame", got, map[string]float64{"late-sender slow": 12, "late-sender noise": 38, "collective slow": 383.193, "collective unpack": 16.807})
}

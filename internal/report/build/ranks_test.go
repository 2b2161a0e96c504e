package build_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"syscall"
	"testing"

	"holdup/internal/format"
	"holdup/internal/human"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

func percents(all ...report.Factors) (rounded [][3]float64) {
	round := func(share float64) float64 { return math.Round(share*1000) / 10 }
	for _, f := range all {
		rounded = append(rounded, [3]float64{round(f.Parallel), round(f.LoadBalance), round(f.Communication)})
	}
	return rounded
}

func TestEfficiencyOfRanks(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[0].Work("main", 40).Allreduce("main", 60)
	ranks[1].Work("main", 80).Allreduce("main", 20)
	r := finalized(t, run, ranks)
	equal(t, "efficiency", percents(r.Efficiency.Factors, *r.Efficiency.MPI), [][3]float64{{60, 75, 80}, {60, 75, 80}})
	call := r.MPI.Calls[0]
	equal(t, call.Name, []float64{float64(call.Calls), ms(call.MPI), ms(call.Collective), ms(call.Transfer)}, []float64{2, 80, 40, 40})
}

func TestBoundRanksKeepTheirCoresWhileTheyWait(t *testing.T) {
	run, ranks := tracetest.NewBoundJob(4)
	ranks[0].Work("main>solve", 100).Allreduce("main", 0)
	for _, rank := range ranks[1:] {
		rank.Allreduce("main", 100)
	}
	r := finalized(t, run, ranks)
	equal(t, "cores, usable and lost", [3]float64{r.Cores, r.UsableCores, ms(r.Lost)}, [3]float64{4, 4, 300})
}

func TestRankThatOnlySleepsCounts(t *testing.T) {
	run, ranks := tracetest.NewBoundJob(2)
	ranks[0].Work("main>solve", 100)
	ranks[1].Block(format.WaitSleep, "main", 100)
	r := finalized(t, run, ranks)
	equal(t, "cores and width", [2]float64{r.Cores, float64(r.Width)}, [2]float64{2, 2})
}

func TestEfficiencyOfATeam(t *testing.T) {
	run, main := tracetest.New(2)
	main.Work("main>read", 40).NewTeam(2).Run("main>step", func(number int, thread *tracetest.Thread) { thread.Work("main>step", 20+40*number) })
	main.Exit()
	e := analyze(t, run).Efficiency
	equal(t, "efficiency", percents(e.Factors), [][3]float64{{60, 100, 60}})
	equal(t, "what serial code and regions leave", []float64{ms(e.OpenMP.SerialRegions), ms(e.OpenMP.ParallelRegions)}, []float64{800, 800})
}

func TestManyRanksComeInGroupsWithTheOutlierApart(t *testing.T) {
	run, ranks := tracetest.NewJob(200, 50)
	for i, rank := range ranks {
		work := 4 + 6*(i/150)
		if i == 17 {
			work = 20
		}
		rank.Work("main>solve", work).Allreduce("main", float64(20-work)+0.01)
	}
	r := finalized(t, run, ranks)
	var got []string
	for _, group := range r.MPI.Groups {
		got = append(got, human.Ranges(group.Ranks, 9)+" "+group.Host)
	}
	equal(t, "groups", got, []string{"17 node0", "150-199 node3", "0-16,18-149 "})
}

func TestLaunchersAndRuntimesThreadsStayOut(t *testing.T) {
	run, launcher := tracetest.New(64)
	launcher.Work("launch", 3)
	ranks := []*tracetest.Rank{launcher.Spawn("./app").AsRank(0, 2), launcher.Spawn("./app").AsRank(1, 2)}
	for _, rank := range ranks {
		rank.Stuck(format.WaitMessage, "MPI_Start", "main", -1)
		rank.Create("progress").Wait(format.WaitPipe, "", "progress", 10)
		rank.Emit(format.End{}).Work("main>solve", 10)
	}
	tracetest.Finalize(ranks)
	launcher.Reap(ranks[0].Thread).Exit()
	r := analyze(t, run)
	wantBlame(t, r, rows{})
	equal(t, "processes and cores", []float64{float64(len(r.Processes)), r.Cores, float64(*r.Processes[1].Rank)}, []float64{2, 2, 1})
}

func finalStates(r *report.Report) (lines []string) {
	for _, place := range r.MPI.Unfinished {
		lines = append(lines, fmt.Sprint(place.Ranks, " ", place.State, " ", place.Call, " in ", place.Code.Function, " for ", place.WaitsFor))
	}
	return lines
}

func TestHungJobSaysWhoWaitsForWhom(t *testing.T) {
	run, ranks := tracetest.NewJob(6, 6)
	for _, rank := range ranks {
		rank.Allreduce("main", 0)
	}
	ranks[0].Work("main>endless", 500)
	ranks[1].Stuck(format.WaitMessage, "MPI_Recv", "main>fetch", 0).Die(500)
	ranks[2].Call(format.WaitTransfer, "MPI_Irecv", "main", 0, format.Post{Group: ranks[2].Group, Peer: 2, Request: 1}).
		Stuck(format.WaitMessage, "MPI_Waitall", "main>finish", -1).Die(500)
	for _, rank := range ranks[3:] {
		rank.Stuck(format.WaitCollective, "MPI_Barrier", "main>sync", -1).Die(500)
	}
	r := analyze(t, run)
	equal(t, "final states", finalStates(r), []string{
		"[0] working  in endless for []", "[1] waiting MPI_Recv in fetch for [0]",
		"[2] waiting MPI_Waitall in finish for [1]", "[3 4 5] waiting MPI_Barrier in sync for [0 1 2]",
	})
	equal(t, "the first rows", []string{r.Blame[0].Function, r.Blame[1].Function}, []string{"endless", "endless"})
	equal(t, "deadlocks", len(r.Deadlocks), 0)
	wantWarningOf(t, r, "ranks 0-5 did not reach MPI_Finalize")
}

func TestRanksThatWaitForEachOtherAreADeadlockOnlyAfterAWhile(t *testing.T) {
	for milliseconds, want := range map[float64]int{1: 0, 1000: 1} {
		run, ranks := tracetest.NewJob(2, 2)
		ranks[0].Stuck(format.WaitMessage, "MPI_Recv", "main", 1).Die(milliseconds)
		ranks[1].Stuck(format.WaitFinalize, "MPI_Finalize", "main", -1).Die(milliseconds)
		r := analyze(t, run)
		equal(t, "deadlocks", len(r.Deadlocks), want)
		equal(t, "final states", finalStates(r), []string{"[0] waiting MPI_Recv in main for [1]", "[1] waiting MPI_Finalize in main for [0]"})
	}
}

// A ring's messages take 5 to 50 µs, on hosts whose clocks are days apart and run up to 200 ppm off.
func TestClocksAreAlignedByTheTraffic(t *testing.T) {
	for seed := range uint64(8) {
		chance := rand.New(rand.NewPCG(seed, 4))
		size, withCollectives := 2+int(seed), seed%2 == 1
		run, ranks := tracetest.NewJob(size, 1)
		offsets, drifts := make([]float64, size), make([]float64, size)
		for i, rank := range ranks {
			offsets[i], drifts[i] = 1e8*chance.Float64(), 2e-4*(chance.Float64()-0.5)
			rank.Skew(offsets[i], drifts[i])
		}
		for range 100 {
			for i, rank := range ranks {
				latency := 0.005 + 0.045*chance.Float64()
				if rank.Unsampled(9); withCollectives {
					rank.Allreduce("main", latency).Pass(1 - latency)
					continue
				}
				rank.Send((i+1)%size, 0, "main", 0).Send((i+size-1)%size, 1, "main", 0).
					Receive((i+size-1)%size, 0, "main", latency).Receive((i+1)%size, 1, "main", 0).Pass(1 - latency)
			}
		}
		clocks := finalized(t, run, ranks).Clocks
		if clocks.Violations != 0 || *clocks.Uncertainty > 40e-6 {
			t.Errorf("seed %d: %d violations, and %v s of uncertainty", seed, clocks.Violations, *clocks.Uncertainty)
		}
		for i, clock := range clocks.Hosts {
			middle := clock.Offset + 0.5*clock.Drift - ((offsets[0]-offsets[i])/1e3 + 0.5*(drifts[0]-drifts[i]))
			if math.Abs(middle) > *clocks.Uncertainty || math.Abs(clock.Drift-(drifts[0]-drifts[i])) > 2e-5 {
				t.Errorf("seed %d: host %d is %v s off, and drifts by %v and not %v", seed, i, middle, clock.Drift, drifts[0]-drifts[i])
			}
		}
	}
}

func TestHostThatIsAlwaysLateIsNotTakenForTransfer(t *testing.T) {
	for late := range 2 {
		for _, withCollectives := range []bool{false, true} {
			run, ranks := tracetest.NewJob(2, 1)
			ranks[1].Skew(5e6, 0)
			// The starts take long, so they bound the clocks only loosely.
			for _, rank := range ranks {
				rank.Call(format.WaitInit, "MPI_Init", "main", 50)
			}
			slow, fast := ranks[late], ranks[1-late]
			for range 10 {
				if withCollectives {
					slow.Work("main>solve", 20).Allreduce("main", 0.01)
					fast.Work("main>pack", 10).Allreduce("main", 10.01)
					continue
				}
				slow.Work("main>solve", 20).Send(1-late, 0, "main", 0.01).Receive(1-late, 0, "main", 0)
				fast.Work("main>pack", 10).Send(late, 0, "main", 0.01).Receive(late, 0, "main", 10)
			}
			first := finalized(t, run, ranks).Blame[0]
			equal(t, fmt.Sprint("the first row, with late rank ", late), fmt.Sprintf("%s %.0f", first.Function, ms(first.Lost)), "solve 100")
		}
	}
}

func TestClockThatJumpsDrawsAWarning(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 1)
	for _, pair := range [][2]uint64{{0, 0}, {40, 40}, {41, 46}, {60, 65}, {70, 70}, {200, 200}} {
		ranks[1].Define(format.Clock{Nanos: pair[1] * 1e6}.At(pair[0] * 1e6))
	}
	for range 100 {
		for _, rank := range ranks {
			rank.Unsampled(0.99)
			rank.Allreduce("main", 0.01)
		}
	}
	wantWarningOf(t, finalized(t, run, ranks), "the hosts' clocks drifted unevenly")
}

// Two ranks of one host disagree by five minutes on when they started, which no line can mend.
func TestContradictionIsNotTakenForDrift(t *testing.T) {
	run, ranks := tracetest.NewJob(3, 2)
	ranks[0].Skew(300_000, 0)
	r := analyze(t, run)
	if drift := r.Clocks.Hosts[1].Drift; math.Abs(drift) > 0.1 {
		t.Errorf("the second clock drifts by %v", drift)
	}
}

func TestMPIThatWasNotSeenDrawsAWarning(t *testing.T) {
	run, main := tracetest.New(2)
	main.Work("main>PMPI_Recv>progress", 5).Exit()
	wantWarningOf(t, analyze(t, run), "no MPI call was seen")
}

func post(rank *tracetest.Rank, from int, request uint64) *tracetest.Rank {
	return rank.Call(format.WaitTransfer, "MPI_Irecv", "main", 0, format.Post{Group: rank.Group, Peer: uint64(from + 1), Request: request})
}

func TestHungWaitallLacksThoseThatSentTooFewOrElseTheWrongTag(t *testing.T) {
	run, ranks := tracetest.NewJob(4, 4)
	post(post(post(ranks[0], 1, 1), 1, 2), 2, 3).Stuck(format.WaitMessage, "MPI_Waitall", "main>few", -1).Die(500)
	post(ranks[3], 2, 1).Stuck(format.WaitMessage, "MPI_Waitall", "main>tag", -1).Die(500)
	ranks[1].Send(0, 0, "main", 0).Work("main>endless", 500)
	ranks[2].Send(0, 0, "main", 0).Send(3, 9, "main", 0).Work("main>endless", 500)
	equal(t, "final states", finalStates(analyze(t, run)), []string{
		"[1 2] working  in endless for []", "[0] waiting MPI_Waitall in few for [1]", "[3] waiting MPI_Waitall in tag for [2]",
	})
}

func TestRanksInDifferentCollectivesAreADeadlock(t *testing.T) {
	run, ranks := tracetest.NewJob(3, 3)
	for i, name := range []string{"MPI_Allreduce", "MPI_Barrier", "MPI_Allreduce"} {
		ranks[i].Stuck(format.WaitCollective, name, "main", -1).Die(500)
	}
	r := analyze(t, run)
	equal(t, "final states", finalStates(r), []string{"[1] waiting MPI_Barrier in main for [0 2]", "[0 2] waiting MPI_Allreduce in main for [1]"})
	equal(t, "deadlocks", len(r.Deadlocks), 1)
}

func TestHungLoopOfTestsIsOneWaitThoughInterrupted(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	for i, rank := range ranks {
		for range 5 {
			rank.Call(format.WaitMessage, "MPI_Test", "main>poll", 100).Call(format.WaitMessage, "MPI_Test", "main>poll", 0.05)
		}
		rank.Stuck(format.WaitMessage, "MPI_Test", "main>poll", 1-i).Die(10)
	}
	r := analyze(t, run)
	equal(t, "deadlocks, and since", []float64{float64(len(r.Deadlocks)), ms(r.MPI.Unfinished[0].Since)}, []float64{1, 1})
}

func TestRankThatCrashedOrAbortedIsNamedSo(t *testing.T) {
	run, ranks := tracetest.NewJob(3, 3)
	run.Manifest.PID, run.Manifest.Signal = 100, int(syscall.SIGSEGV)
	ranks[0].Work("main>solve", 10)
	ranks[1].Call(format.WaitCall, "MPI_Abort", "main>check", 10).Exit()
	ranks[2].Stuck(format.WaitMessage, "MPI_Start", "main", -1)
	ranks[2].Create("progress").Begin(tracetest.Wait{Kind: format.WaitPoll, In: "progress"}).Die(50)
	ranks[2].Emit(format.End{})
	ranks[2].Stuck(format.WaitMessage, "MPI_Recv", "main>fetch", 1).Die(50)
	r := analyze(t, run)
	equal(t, "final states", finalStates(r), []string{
		"[0] killed SIGSEGV in solve for []", "[1] ended MPI_Abort in check for []", "[2] waiting MPI_Recv in fetch for [1]",
	})
	equal(t, "idle", r.Idle, 0)
}

func TestCollectiveFileCallIsFileTimeOnceAllHaveCome(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[1].Work("main>slow", 10)
	for i, rank := range ranks {
		rank.Call(format.WaitCollective, "MPI_File_write_all", "main>save", float64(40-10*i), rank.Round(int(model.UnknownShape), 0, 0))
	}
	m := finalized(t, run, ranks).MPI
	equal(t, "collective, files, transfer", []float64{ms(m.Collective), ms(m.Files), ms(m.Transfer)}, []float64{10, 60, 0})
}

func TestPartBeforeMPIHasNoEfficiency(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[0].Work("main", 10)
	tracetest.Finalize(ranks)
	r, err := build.FromDir(context.Background(), run.Write(t, t.TempDir()), build.Options{To: model.Millisecond / 2})
	if err != nil || r.Efficiency != nil {
		t.Errorf("the error is %v, and the report %+v", err, r)
	}
}

func TestTransferOnABusyMachineDrawsAHint(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	for _, rank := range ranks {
		rank.Share("main", 10, 0.5)
		rank.Allreduce("main", 40)
	}
	equal(t, "hints", finalized(t, run, ranks).Hints, []string{"Ranks were off the CPU for 50% of their work. Inside MPI, that looks like slow transfer"})
}

func TestGroupLargerThanItsWorldIsDamage(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[0].Declare(format.Group{ID: 1000, Members: []uint64{0, format.MaxRanks, 1}})
	wantWarningOf(t, finalized(t, run, ranks), "a communicator is damaged")
}

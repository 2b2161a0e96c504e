package whatif_test

import (
	"math"
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/report/text"
	"holdup/internal/tracetest"
	"holdup/internal/whatif"
)

func (t trial) wantRange(a *whatif.Answer, low, high float64) {
	t.Helper()
	if math.Abs(1e3*a.Low-low) > 1 || math.Abs(1e3*a.High-high) > 1 {
		t.Errorf("the range is %.1f to %.1f ms, not %v to %v", 1e3*a.Low, 1e3*a.High, low, high)
	}
}

func TestTheRangeCoversAGuessThatIsWrong(t *testing.T) {
	for _, cores := range []int{1, 64} {
		run, main := tracetest.New(cores)
		monitor := main.Create("monitor")
		for range 10 {
			monitor.Block(format.WaitSleep, "monitor", 10)
		}
		main.Work("main>solve", 100).Join(monitor.Finish()).Exit()
		tr := try(t, run)
		tr.wantRange(tr.want(cut("solve", 50), 50), 50, 100)
	}
}

// stalled has a writer that a call of unknown length holds up, while another thread compacts.
func stalled(writing, stall int) *tracetest.Run {
	run, main := tracetest.New(64)
	main.Work("main>write", writing)
	main.Create("compactor").Work("compactor>deflate", stall).Begin(tracetest.Wait{Kind: format.WaitCondition, On: "jobs", In: "compactor"})
	main.Block(format.WaitCall, "main>stall", float64(stall)).Work("main>write", writing).Exit()
	return run
}

func TestTheRangeCoversAWaitThatMayHaveBeenForTheCut(t *testing.T) {
	tr := try(t, stalled(50, 40))
	a := tr.want(cut("deflate", 90), 140)
	tr.wantRange(a, 100, 140)
	tr.wantCaveats(a, "unseen-cause")
	if verdict := text.PredictionVerdict(a); a.Unpredictable || strings.Contains(verdict, "would still take") {
		t.Errorf("the verdict is %q", verdict)
	}
	a = tr.want(cut("write", 50), 90)
	tr.wantRange(a, 90, 90)
	tr.wantCaveats(a)
}

func TestNoFigureIsGivenIfMostOfTheRunIsOpen(t *testing.T) {
	a := try(t, stalled(10, 100)).want(cut("deflate", 90), 120)
	var out strings.Builder
	if err := text.WritePrediction(&out, a, "app.trace"); err != nil {
		t.Fatal(err)
	}
	if printed := out.String(); !a.Unpredictable || !strings.Contains(printed, "cannot tell") || strings.Contains(printed, "would take") || strings.Contains(printed, "range") {
		t.Errorf("the answer is:\n%s", printed)
	}
}

func TestASavingIsNoBoundIfItMayBeLarger(t *testing.T) {
	for _, stall := range []int{0, 60} {
		run, main := tracetest.New(64)
		consumer := main.Create("consumer")
		consumer.Work("consumer>consume", 5)
		for range 10 {
			main.Work("main>produce", 10).Release("items", "main")
			consumer.Wait(format.WaitSemaphore, "items", "consumer", 5).Work("consumer>consume", 5)
		}
		main.Join(consumer.Finish())
		main.Create("late").Work("late>produce", stall).Finish()
		main.Block(format.WaitCall, "main>stall", float64(stall)).Exit()
		a, err := whatif.Predict(try(t, run).ix, cut("produce", 80))
		if err != nil {
			t.Fatal(err)
		}
		if bounded := strings.Contains(text.PredictionVerdict(a), "at most"); bounded != (stall == 0) || a.UpperBound != bounded {
			t.Errorf("with a stall of %d ms, the verdict is %q and the caveats are %q", stall, text.PredictionVerdict(a), a.Caveats)
		}
	}
}

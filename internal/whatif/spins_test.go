package whatif_test

import (
	"testing"

	"holdup/internal/tracetest"
	"holdup/internal/whatif"
)

func TestSpinsStretchAndShrink(t *testing.T) {
	run, main := tracetest.New(64)
	worker := main.Create("worker")
	for range 3 {
		worker.Work("worker>slow", 60).Work("worker>both", 10)
		main.Work("main>quick", 20).Spin("main>meet", 40).Work("main>both", 10)
	}
	worker.Finish()
	main.Exit()
	tr := try(t, run)
	tr.wantCaveats(tr.want(cut("slow", 50), 120))
	tr.want(cut("slow", 100), 90)
	tr.want(cut("quick", 100), 210)
}

func TestASpinCanBeRemoved(t *testing.T) {
	run, main := tracetest.New(64)
	main.Create("worker").Work("worker>held", 30).Spin("worker>take", 30).Finish()
	main.Spin("main>take", 30).Work("main>held", 30).Exit()
	tr := try(t, run)
	a := tr.want(whatif.Changes{NoSpin: []string{"take"}}, 30)
	if change := a.Changes[0]; change.Kind != "no-spin" || change.Seconds != 0.06 {
		t.Errorf("the change is %+v", change)
	}
	tr.wantError(whatif.Changes{NoSpin: []string{"held"}}, "take")
}

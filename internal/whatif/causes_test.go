package whatif_test

import (
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/tracetest"
	"holdup/internal/whatif"
)

func TestCommandIsCutByItsLineOrProgram(t *testing.T) {
	run, main := tracetest.New(2)
	for file, milliseconds := range map[string]int{"a.c": 100, "big.c": 300} {
		driver := main.Spawn("gcc\x00-DX=1\x00" + file)
		main.Reap(driver.Reap(driver.Spawn("cc1").Work("main>xrealloc", milliseconds).Exit()).Exit())
	}
	main.Exit()
	tr := try(t, run)
	tr.want(cut("gcc -DX=1 big.c", 50), 250)
	tr.want(cut("gcc", 50), 200)
}

func TestChangesTakeTheNamesOfCauses(t *testing.T) {
	run, main := tracetest.New(2)
	worker := main.Create("worker").Wait(format.WaitMutex, "lock", "worker>get", 100).Work("worker>solve", 200)
	main.Take("lock").Work("main>flush>xfree", 100).Release("lock", "main>flush").Work("main>load>xfree", 40).Work("main>solve", 100)
	worker.Wait(format.WaitBarrier, "step", "worker", 0)
	main.Wait(format.WaitBarrier, "step", "main", 60)
	main.Join(worker.Finish()).Exit()
	tr := try(t, run)
	tr.want(noLock("xfree called from flush"), 240)
	tr.want(noLock("xfree"), 240)
	if _, err := whatif.Predict(tr.ix, balance("xfree called from flush")); err == nil || !strings.Contains(err.Error(), "use --cut") {
		t.Errorf("balancing a lock's holder gives %v", err)
	}
}

func TestHelperIsCutOnlyUnderItsCaller(t *testing.T) {
	run, main := tracetest.New(2)
	main.Work("main>flush>xfree", 100)
	worker := main.Create("worker").Work("worker>load>xfree", 100).Finish()
	main.Work("main>load>xfree", 100).Join(worker).Exit()
	tr := try(t, run)
	tr.want(cut("xfree called from flush", 100), 100)
	tr.want(cut("xfree", 100), 0)
}

func TestBalanceTakesTheLateCode(t *testing.T) {
	run, main := tracetest.New(2)
	worker := main.Create("worker").Work("worker>solve", 100).Wait(format.WaitBarrier, "step", "worker", 100).Finish()
	main.Work("main>solve", 100).Work("main>refine", 100).Wait(format.WaitBarrier, "step", "main", 0).Join(worker).Exit()
	if a := try(t, run).want(balance("refine"), 150); a.Changes[0].Name != "step" {
		t.Errorf("the change is %+v", a.Changes[0])
	}
}

package build_test

import (
	"fmt"
	"testing"

	"holdup/internal/format"
	"holdup/internal/report"
	"holdup/internal/tracetest"
)

func regionOfBlame(r *report.Report, kind, function string) string {
	for _, row := range r.Blame {
		if row.Kind == kind && row.Function == function {
			return row.Region
		}
	}
	return "no such row"
}

func TestLostTimeGoesToTheHoldersRegions(t *testing.T) {
	run, main := tracetest.New(64)
	waiter := main.Create("waiter")
	main.Push("own", "update").Enter("insert").Take("lock").Work("main>insert", 10).Release("lock", "main>insert").Leave().Pop("own").Work("main>rest", 5)
	waiter.Push("own", "look up").Wait(mutex, "lock", "waiter>get", 10).Pop("own").Work("waiter>rest", 5).Finish()
	r := analyze(t, run)
	equal(t, "region", regionOfBlame(r, "mutex", "insert"), "update")
	for name, want := range map[string][2]float64{"update": {0, 10}, "insert": {0, 10}, "look up": {10, 0}} {
		equal(t, name, [2]float64{ms(regionNamed(t, r, name).Wait), ms(regionNamed(t, r, name).Lost)}, want)
	}
}

func TestANameForEachStepDoesNotSplitAPool(t *testing.T) {
	run, main := tracetest.New(64)
	waiter := main.Create("waiter")
	main.Push("own", "loop")
	for step := range 20 {
		if main.Push("own", fmt.Sprint("step ", step)).Take("lock").Unsampled(0.1); step%5 == 0 {
			main.Sample("main>hash")
		}
		main.Unsampled(0.1).Release("lock", "main>unlock").Unsampled(0.1).Pop("own")
		waiter.Wait(mutex, "lock", "waiter>get", 0.2).Unsampled(0.1)
	}
	r := analyze(t, run)
	equal(t, "regions", []string{regionOfBlame(r, "mutex", "hash"), regionOfBlame(r, "mutex", "unlock")}, []string{"loop", "no such row"})
}

func TestWorkersAreInTheirMastersRegions(t *testing.T) {
	run, main := tracetest.New(64)
	team := main.NewTeam(2)
	for range 3 {
		for extra, phase := range []string{"even", "uneven"} {
			main.Push("own", phase)
			team.Run("main>loop", func(number int, thread *tracetest.Thread) {
				thread.Enter("kernel").Work("loop>kernel", 5+4*number*extra).Leave()
			})
			main.Pop("own")
		}
	}
	r := analyze(t, run)
	equal(t, "region", regionOfBlame(r, "barrier", "kernel"), "uneven")
	for name, want := range map[string]float64{"even": 0, "uneven": 12, "kernel": 12} {
		equal(t, name, ms(regionNamed(t, r, name).Lost), want)
	}
}

func TestExcessGoesToTheRegionThatHasIt(t *testing.T) {
	run, main := tracetest.New(64)
	main.NewTeam(2).Run("main>loop", func(number int, thread *tracetest.Thread) {
		thread.Push("own", "even").Work("loop>kernel", 20).Pop("own").Push("own", "uneven").Work("loop>kernel", 2+4*number).Pop("own")
	})
	r := analyze(t, run)
	equal(t, "lost", []float64{ms(regionNamed(t, r, "even").Lost), ms(regionNamed(t, r, "uneven").Lost)}, []float64{0, 4})
}

func TestALabelNamesBlameToo(t *testing.T) {
	run, main := tracetest.New(64)
	main.Declare(format.ValueLabel{Type: 7, Value: 1, Label: "refine"})
	main.NewTeam(2).Run("main>loop", func(number int, thread *tracetest.Thread) {
		thread.Push("extrae:7", "1").Work("loop>kernel", 2+4*number).Pop("extrae:7")
	})
	r := analyze(t, run)
	equal(t, "refine", []any{regionOfBlame(r, "barrier", "kernel"), ms(regionNamed(t, r, "refine").Lost)}, []any{"refine", 4.0})
}

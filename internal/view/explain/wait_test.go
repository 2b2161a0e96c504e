package explain

import (
	"fmt"
	"testing"

	"holdup/internal/format"
	"holdup/internal/tracetest"
)

// story spells a wait, its charges and its chain.
func story(w Wait) []string {
	lines := []string{fmt.Sprintf("%s %q in %s %v-%v %s", w.Kind, w.Object, w.Code.Function, ms(w.Begin), ms(w.End), w.Ending)}
	for _, cause := range w.Causes {
		lines = append(lines, fmt.Sprintf("%s %s %v", cause.Kind, cause.Function, ms(cause.Seconds)))
	}
	for _, link := range w.Chain {
		line := fmt.Sprintf("%d %s %v-%v from %s", link.Thread, link.How, ms(link.Begin), ms(link.End), link.Code.Function)
		if link.Unreleased {
			line += ", unreleased"
		}
		switch {
		case link.Stalled != nil:
			line += ", in a " + link.Stalled.Kind
		case len(link.Extra) > 0:
			line += ", longer in " + link.Extra[0].Function
		case len(link.Ran) > 0:
			line += ", ran " + link.Ran[0].Function
		}
		lines = append(lines, line)
	}
	return lines
}

func TestChainLeadsThroughAWaitingHolderToTheRoot(t *testing.T) {
	s := serve(t, chained())
	wait := get[Wait](s, "wait?thread=2&time=0.051")
	s.equal("the wait", story(wait), []string{
		`mutex "lock" in get 0-52 released`, "mutex load 40", "mutex store 12",
		"1 held 0-50 from store, in a semaphore", "0 woke 0-40 from announce, ran load",
	})
	s.equal("wake-up", ms(wait.WakeUp), 2.0)
	s.equal("stack", []string{wait.Stack[0].Function, wait.Stack[1].Function}, []string{"get", "victim"})
	s.equal("the next wait", story(get[Wait](s, "wait?thread=1&time=%v", wait.Chain[0].Stalled.Time))[0], `semaphore "ready" in fetch 0-40 released`)
}

func TestChainOfAQueueLeadsToTheLongestHolder(t *testing.T) {
	run, main := tracetest.New(64)
	second, third, last := main.Create("second"), main.Create("third"), main.Create("last")
	main.Take("lock").Work("main>peek", 1).Release("lock", "main>peek").Work("main>decoy", 50)
	second.Wait(format.WaitMutex, "lock", "second>get", 1).Take("lock").Work("second>build", 40).Release("lock", "second>get").Finish()
	third.Wait(format.WaitMutex, "lock", "third>get", 43).Work("third>peek", 1).Release("lock", "third>get").Finish()
	last.Wait(format.WaitMutex, "lock", "last>get", 45).Work("last>decoy", 1).Finish()
	main.Exit()
	s := serve(t, run)
	wait := get[Wait](s, "wait?thread=3&time=0.02")
	s.equal("the chain", story(wait)[1+len(wait.Causes):], []string{"1 held 1-41 from get, ran build"})
}

func TestLateArrivalIsChargedToItsEarlierExtraWork(t *testing.T) {
	s := serve(t, uneven())
	wait := get[Wait](s, "wait?thread=0&time=0.04")
	s.equal("charge and chain", story(wait)[1:], []string{"barrier refine 20", "1 late 0-50 from region, longer in refine"})
	idle := get[Wait](s, "wait?thread=1&time=0.06")
	s.equal("the pool's wait", []any{idle.Kind, ms(idle.Begin), story(idle)[1]}, []any{"pool", 50.0, "serial save 15"})
}

func TestLatenessIsFollowedFromRankToRank(t *testing.T) {
	run, ranks := tracetest.NewJob(3, 2)
	ranks[0].Work("main>pack", 20).Send(1, 0, "main>put", 0)
	ranks[1].Receive(0, 0, "main>fetch", 20).Work("main>relay", 1).Send(2, 0, "main>put", 0)
	ranks[2].Work("main>relay", 1).Receive(1, 0, "main>fetch", 20)
	tracetest.Finalize(ranks)
	s := serve(t, run)
	wait := get[Wait](s, "wait?thread=2&time=0.01")
	s.equal("charge and chain", append([]string{wait.Causes[0].Function}, story(wait)[1+len(wait.Causes):]...), []string{
		"pack", "1 late 1-22 from put, in a late-sender", "0 late 1-21 from put, longer in pack",
	})
}

func TestTriesAreOneWaitAndOtherEndingsAreTold(t *testing.T) {
	run, main := tracetest.New(64)
	worker := main.Create("worker")
	worker.TimeOut(format.WaitSemaphore, "job", "worker>poll", 10).TimeOut(format.WaitSemaphore, "job", "worker>poll", 10).
		Wait(format.WaitSemaphore, "job", "worker>poll", 5).Block(format.WaitFile, "worker>read", 5).
		Begin(tracetest.Wait{Kind: format.WaitSemaphore, On: "never", In: "worker>rest"})
	main.Work("main>prepare", 25).Release("job", "main>post").Work("main>decoy", 15).Exit()
	s := serve(t, run)
	for _, time := range []float64{0.001, 0.015, 0.024} {
		s.equal("the tries", story(get[Wait](s, "wait?thread=1&time=%v", time)), []string{
			`semaphore "job" in poll 0-25 released`, "semaphore prepare 25", "0 woke 0-25 from post, ran prepare",
		})
	}
	s.equal("a blocked call", story(get[Wait](s, "wait?thread=1&time=0.027")), []string{`file "" in read 25-30 outside`})
	s.equal("the last wait", story(get[Wait](s, "wait?thread=1&time=0.035")), []string{`semaphore "never" in rest 30-40 never`, "semaphore decoy 10"})
}

func TestChainOfADeadlockEnds(t *testing.T) {
	run, main := tracetest.New(2)
	other := main.Create("other")
	main.Take("a").Work("main", 1).Begin(tracetest.Wait{Kind: format.WaitMutex, On: "b", In: "main>first", Holder: other}).Die(10)
	other.Take("b").Work("other", 1).Begin(tracetest.Wait{Kind: format.WaitMutex, On: "a", In: "other>second", Holder: main}).Die(10)
	s := serve(t, run)
	wait := get[Wait](s, "wait?thread=0&time=0.005")
	s.equal("ending, circle", []any{wait.Ending, wait.Circle}, []any{"never", true})
	s.equal("nobody released anything", story(wait)[1+len(wait.Causes):], []string{
		"1 held 1-11 from <unknown>, unreleased, in a mutex", "0 held 1-11 from <unknown>, unreleased, in a mutex",
	})
}

func TestHolderThatWasKilledReleasedNothing(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("worker").Begin(tracetest.Wait{Kind: format.WaitMutex, On: "lock", In: "worker>get", Holder: main}).Die(10)
	main.Take("lock").Work("main>hog", 10).Die(0)
	s := serve(t, run)
	wait := get[Wait](s, "wait?thread=1&time=0.005")
	s.equal("the wait", story(wait), []string{`mutex "lock" in get 0-10 never`, "mutex hog 10", "0 held 0-10 from <unknown>, unreleased, ran hog"})
}

func TestLastBarrierEndsThoughItsWorkerNeverLeavesIt(t *testing.T) {
	run, main := tracetest.New(2)
	main.NewTeam(2).Run("main>region", func(number int, thread *tracetest.Thread) { thread.Work("region>refine", 30-20*number) })
	main.Work("main>save", 15).Exit()
	s := serve(t, run)
	s.equal("the barrier", get[Wait](s, "wait?thread=1&time=0.02").Ending, "released")
	s.equal("the time after it", get[Wait](s, "wait?thread=1&time=0.04").Ending, "released")
}

func TestLongTransferIsNotBlamedOnABrieflyLateReceiver(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 2)
	ranks[0].Send(1, 0, "main>put", 1000)
	ranks[1].Work("main>prepare", 1).Receive(0, 0, "main>fetch", 999)
	tracetest.Finalize(ranks)
	s := serve(t, run)
	for _, time := range []float64{0.0015, 0.5} {
		wait := get[Wait](s, "wait?thread=0&time=%v", time)
		s.equal("kind, transfer, wake-up, links", []any{wait.Kind, ms(wait.Transfer), wait.WakeUp, len(wait.Chain)}, []any{"transfer", 999.0, 0.0, 0})
		s.equal("the kinds of its charges", []string{wait.Causes[0].Kind, wait.Causes[1].Kind}, []string{"transfer", "late-receiver"})
	}
}

// Rank 1 is late for rank 2 because of its own calls, of which a transfer is the longest.
func TestChainEndsAtATransferOrGoesPastIt(t *testing.T) {
	for name, c := range map[string]struct {
		waits int
		want  []string
	}{
		"mostly transfer": {0, []string{"1 transfer"}},
		"mostly waiting":  {4, []string{"1 waited", "0 pack"}},
	} {
		t.Run(name, func(t *testing.T) {
			run, ranks := tracetest.NewJob(3, 3)
			ranks[0].Send(1, 0, "main>put", 0)
			ranks[1].Receive(0, 0, "main>fetch", 10)
			ranks[0].Work("main>pack", 10)
			for range c.waits {
				ranks[0].Work("main>pack", 8).Send(1, 0, "main>put", 0)
				ranks[1].Receive(0, 0, "main>fetch", 8)
			}
			ranks[1].Send(2, 0, "main>put", 0)
			ranks[2].Receive(1, 0, "main>fetch", float64(10+8*c.waits))
			tracetest.Finalize(ranks)
			s := serve(t, run)
			var got []string
			for _, link := range get[Wait](s, "wait?thread=2&time=0.005").Chain {
				if link.Stalled != nil {
					got = append(got, fmt.Sprint(link.Thread, " ", link.Stalled.Reason))
				} else {
					got = append(got, fmt.Sprint(link.Thread, " ", link.Ran[0].Function))
				}
			}
			s.equal("the chain", got, c.want)
		})
	}
}

func TestFindingWaits(t *testing.T) {
	run, main := tracetest.New(2)
	main.Work("main", 2).Block(format.WaitSleep, "main", 2).Work("main", 2).Block(format.WaitFile, "main", 6).Work("main", 2).Exit()
	s := serve(t, run)
	for query, want := range map[string]float64{
		"from=0&to=0.014": 9, "from=0&to=0.005": 3, "from=0.0125&to=0.013": -1,
		"from=0&direction=next": 3, "from=0.004&direction=next": 9, "from=0.012&direction=next": -1,
		"from=0.014&direction=previous": 9, "from=0.006&direction=previous": 3, "from=0.002&direction=previous": -1,
	} {
		got := -1.0
		if found := get[Found](s, "wait/find?thread=0&%s", query); found.Time != nil {
			got = ms(*found.Time)
		}
		s.equal(query, got, want)
	}
	longest := get[[]Wait](s, "wait/longest")
	s.equal("the longest", []any{len(longest), longest[0].Kind}, []any{2, "file"})
}

func TestWaitsLeadFromAGPUToTheHostAndBack(t *testing.T) {
	run, main := tracetest.New(4)
	stream := main.OpenGPU("GPU-a").NewStream()
	for range 2 {
		main.Launch(stream, "main>forward", "gemm", 10).SyncStream(stream, "main>read_loss").Work("main>augment", 20)
	}
	main.Exit()
	s := serve(t, run)
	s.equal("the host's wait", story(get[Wait](s, "wait?thread=0&time=0.005")), []string{
		`gpu "" in read_loss 0-10 released`, "gpu gemm 10", "1 woke 0-10 from gemm, ran gemm",
	})
	s.equal("the stream's wait", story(get[Wait](s, "wait?thread=1&time=0.02")), []string{
		`launch "" in forward 10-30 released`, "launch augment 20", "0 woke 10-30 from forward, ran augment",
	})
}

func TestHolderThatRetookTheLockIsNotSaidToHaveHeldItThroughout(t *testing.T) {
	run, main := tracetest.New(2)
	main.Create("worker").Begin(tracetest.Wait{Kind: format.WaitMutex, On: "lock", In: "worker>get", Holder: main}).Pass(40).Emit(format.End{}).Finish()
	main.Work("main>render", 30).Take("lock").Work("main>build", 10).Release("lock", "main>build").Exit()
	s := serve(t, run)
	link := get[Wait](s, "wait?thread=1&time=0.02").Chain[0]
	s.equal("retaken, and what it ran", []any{link.Retaken, link.Ran[0].Function}, []any{true, "build"})
}

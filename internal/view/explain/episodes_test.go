package explain

import (
	"fmt"
	"testing"

	"holdup/internal/format"
	"holdup/internal/tracetest"
)

func (s served) episodes() (spelled []string) {
	for _, e := range get[[]Episode](s, "episodes") {
		spelled = append(spelled, fmt.Sprintf("%.0f to %.0f: %s %s %.0f%%", ms(e.Begin), ms(e.End), e.Kind, e.Cause, 100*e.Share))
	}
	return spelled
}

func TestEachEpisodeOfLossIsNamedForItsOwnCode(t *testing.T) {
	run, main := tracetest.New(2)
	main.Work("main>read", 20)
	worker := main.Create("worker")
	main.Take("lock").Work("main>rehash", 30).Work("main>insert", 10).Release("lock", "main>insert").Work("main>draw", 30)
	worker.Wait(format.WaitMutex, "lock", "worker>get", 40).Work("worker>draw", 30).Finish()
	main.Work("main>save", 10).Exit()
	s := serve(t, run)
	s.equal("episodes", s.episodes(), []string{"0 to 20: serial read 100%", "20 to 60: mutex rehash 75%", "90 to 100: serial save 100%"})
}

func TestALossThatRecursIsOneEpisode(t *testing.T) {
	run, main := tracetest.New(2)
	worker := main.Create("worker")
	for range 50 {
		main.Take("lock").Work("main>insert", 1).Release("lock", "main>insert").Work("main>draw", 1)
		worker.Wait(format.WaitMutex, "lock", "worker>get", 1).Work("worker>draw", 1)
	}
	main.Join(worker.Finish()).Exit()
	s := serve(t, run)
	s.equal("episodes", s.episodes(), []string{"0 to 99: mutex insert 100%"})
}

func TestARunWithoutLossHasNoEpisode(t *testing.T) {
	run, main := tracetest.New(1)
	main.Work("main", 10).Exit()
	s := serve(t, run)
	s.equal("episodes", s.episodes(), []string(nil))
}

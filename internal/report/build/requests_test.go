package build_test

import (
	"fmt"
	"testing"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

// figuresOf writes a server's cause with its share of the requests, its throughput and the milliseconds that it saves.
func figuresOf(cause *report.Cause) string {
	if cause.Requests == nil || cause.Requests.Throughput == nil || cause.Saving == nil {
		return fmt.Sprintf("%+v", cause)
	}
	return fmt.Sprintf("%s %s %.2f %.2f %v", cause.Kind, cause.Name, cause.Requests.Share, *cause.Requests.Throughput, ms(*cause.Saving))
}

func TestServersCausesHaveSharesAndThroughputs(t *testing.T) {
	r := analyzeAsUsual(t, tracetest.HotRow(2, 5))
	q := r.Requests
	equal(t, "begin, length, core time and full load", [4]float64{ms(q.From), ms(q.Seconds), ms(q.CoreSeconds), ms(q.FullLoad)}, [4]float64{70, 100, 190, 100})
	equal(t, "the lock", figuresOf(&r.Causes[0]), "mutex query 0.95 2.00 50")
	equal(t, "the start", figuresOf(&r.Causes[1]), "serial start 0.00 1.00 10")
	wantText(t, r, "It answered requests from outside for 100 ms, and spent 190 ms of core time on them.")
	wantText(t, r, "It took 95% of the time spent on requests, and lost 90.0 ms of core time. Fixing it gives about 2.00× the throughput.")
}

func TestPartOfAServersRunHasSharesAndNoThroughput(t *testing.T) {
	r := analyzeAsUsual(t, tracetest.HotRow(2, 5), build.Options{From: 100 * model.Millisecond, To: 140 * model.Millisecond})
	equal(t, "core time and the leading cause's figures", []any{ms(r.Requests.CoreSeconds), *r.Causes[0].Requests}, []any{80.0, report.CauseRequests{Share: 1}})
}

func TestRequestsThatTakeTurnsAreOneCause(t *testing.T) {
	run, main := tracetest.New(2)
	latches := []string{"first latch", "second latch"}
	for i := range latches {
		backend := main.Spawn("backend").Channel(spec.SignalChannel, latches...).Request("main>next>wait", 50)
		for request := range 5 {
			if request > 0 || i > 0 {
				backend.Wait(format.WaitPoll, latches[i], "main>lock_row>wait", 10)
			}
			backend.Work("main>query>scan", 5).Work("main>query>sort", 4).Work("main>commit", 1).Release(latches[1-i], "main>commit")
		}
		backend.Block(format.WaitPoll, "main>next>wait", float64(20-10*i)).Exit()
	}
	main.Block(format.WaitSignal, "main>await_stop", 160).Exit()
	r := analyzeAsUsual(t, run)
	equal(t, "the causes", fmt.Sprint(len(r.Causes), " ", figuresOf(&r.Causes[0])), "1 poll query 0.95 2.00 50")
	wantText(t, r, "Requests took turns")
	wantText(t, r, "The waits were in wait, under lock_row, main.")
}

// Its two back ends fill the two cores under full load, though they took turns in the recording.
func TestSpreadingWorkGainsNothingWhereFullLoadFillsTheCores(t *testing.T) {
	run, main := tracetest.New(2)
	for reply, idle := range map[string]float64{"first reply": 1, "second reply": 101} {
		main.Channel(spec.PrivateChannel, reply)
		main.Create("front").Request("front>next", idle).Wait(format.WaitSocket, reply, "front>pass_on", 100).Finish()
		main.Create("back").Request("back>next", idle).Work("back>answer", 100).Release(reply, "back").Finish()
	}
	main.Block(format.WaitSignal, "main>await_stop", 201).Exit()
	r := analyzeAsUsual(t, run, build.Options{Cores: 2})
	equal(t, "throughput", fmt.Sprintf("%s %.1f", r.Causes[0].Name, *r.Causes[0].Requests.Throughput), "answer 1.0")
}

package build_test

import (
	"fmt"
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/index"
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
	r := analyzeAsUsual(t, tracetest.TakingTurns())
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

func TestTurnsAreOneCauseInAPartOfTheRunAndInTotals(t *testing.T) {
	dir := tracetest.TakingTurns().Write(t, t.TempDir())
	ix, err := index.Open(t.Context(), dir, index.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = ix.Close() }()
	targets, _ := build.TargetsIn(ix, 0, model.Interval{Begin: 60 * model.Millisecond, End: 140 * model.Millisecond})
	equal(t, "the part's causes", []any{len(targets), targets[0].Name, ms(targets[0].Lost)}, []any{1, "query", 80.0})

	foldAt(t, dir, 100e6)
	r := reportOn(t, dir)
	equal(t, "the causes after folding", []any{len(r.Causes), r.Causes[0].Name, ms(r.Causes[0].Lost)}, []any{1, "query", 90.0})
	wantText(t, r, "In the last 60.0 ms, whose events were kept, it answered requests from outside for 50.0 ms")
	wantWords(t, strings.Join(r.Warnings, " "), "requests", "the profile's lines")
}

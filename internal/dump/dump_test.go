package dump_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/dump"
	"holdup/internal/format"
	"holdup/internal/model"
	"holdup/internal/tracetest"
)

func TestEventsComeInTimeOrderWithNames(t *testing.T) {
	run, main := tracetest.New(2)
	worker := main.Create("worker").Pass(1).Wait(format.WaitMutex, "lock", "worker>get", 2).Finish()
	main.Pass(2).Emit(format.Rename{Name: "a\n\"b"}).Release("lock", "main>put").Join(worker)
	dir := run.Write(t, t.TempDir())
	for want, options := range map[string]dump.Options{
		`0.001000000 100/101 begin kind=mutex object="lock" stack="get app.c:3"
0.002000000 100/100 rename name="a\n\"b"
0.002000000 100/100 release object="lock" stack="put app.c:3" wakes=1
0.002000000 100/100 begin kind=join object="0x2" stack="main app.c:4"
0.003000000 100/100 end
0.003000000 100/101 end
0.003000000 100/101 finish
`: {Within: model.Interval{Begin: 1, End: model.Second}},
		`{"seconds":0.001000000,"pid":100,"tid":101,"event":"begin","kind":"mutex","object":"lock","stack":[` +
			`{"function":"get","file":"/src/app.c","module":"","line":3},{"function":"worker","file":"/src/app.c","module":"","line":6}],` +
			`"timed":0,"holder":0,"mutex":"","held":0,"name":""}` + "\n": {JSON: true, Within: model.Interval{Begin: 1, End: model.Millisecond}},
	} {
		var got strings.Builder
		warnings, err := dump.Write(t.Context(), &got, dir, options)
		if diff := cmp.Diff(want, got.String()); diff != "" || err != nil || warnings != nil {
			t.Errorf("%v, %q (-want +got):\n%s", err, warnings, diff)
		}
	}
}

func TestRanksEventsNameTheRank(t *testing.T) {
	run, ranks := tracetest.NewJob(2, 1)
	ranks[1].Send(0, 7, "main", 1)
	dir := run.Write(t, t.TempDir())
	for want, asJSON := range map[string]bool{"1:200/200 send": false, `,"rank":1,"pid":200,"tid":200,"event":"send",`: true} {
		var got strings.Builder
		_, err := dump.Write(t.Context(), &got, dir, dump.Options{JSON: asJSON, Within: model.Interval{End: model.Second}})
		if err != nil || !strings.Contains(got.String(), want) {
			t.Errorf("%v, and no %q in\n%s", err, want, &got)
		}
	}
}

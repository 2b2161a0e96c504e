package text_test

import (
	"context"
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/report/build"
	"holdup/internal/report/text"
	"holdup/internal/tracetest"
)

func TestRegionsAreShown(t *testing.T) {
	run, main := tracetest.New(64)
	waiter := main.Create("waiter")
	main.Enter("main").Push("own", "up\x1bdate").Reading("cycles", 1).Enter("insert").Take("lock").Work("main>insert", 10).Release("lock", "main>insert")
	main.Reading("cycles", 1500).Leave().Pop("own").Value("own", "queue", 2.5).Mark("own", "").Work("main", 2).Exit()
	waiter.Wait(format.WaitMutex, "lock", "waiter>get", 10).Work("waiter", 2).Finish()
	r, err := build.FromDir(context.Background(), run.Write(t, t.TempDir()), build.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for options, lines := range map[text.Options][]string{
		{}:              {`It ran in the region up\x1bdate.`, "12.0 ms 2.00 ms 0 10.0 ms 1 - - main app.c:4 1 unfinished", "--regions shows 1 curve."},
		{Regions: true}: {"0 0 0 0 1 - - - (no name) own; mark", "1 2.5 2.5 2.5 2.5 queue", "cycles in calls region 1,500 1 insert"},
		{Tree: true}:    {`12.0 ms 2.00 ms 0 1 main function 10.0 ms 10.0 ms 0 1 insert 10.0 ms 10.0 ms 0 1 up\x1bdate own`},
	} {
		var out strings.Builder
		if err := text.Write(&out, r, options); err != nil {
			t.Fatal(err)
		}
		for _, line := range lines {
			if !strings.Contains(strings.Join(strings.Fields(out.String()), " "), line) {
				t.Errorf("%q is not in:\n%s", line, &out)
			}
		}
	}
}

package text_test

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/format"
	"holdup/internal/report/build"
	"holdup/internal/report/text"
	"holdup/internal/tracetest"
)

func TestResources(t *testing.T) {
	const expected = "testdata/resources.txt"
	run, main := tracetest.New(1)
	main.Declare(format.Watching{IO: 1, HeapStep: 128 << 10}).Reading("cycles", 0).Reading("instructions", 0).Reading("task-clock", 0)
	main.Work("main>solve", 20).Allocate("main>read_mesh>grow", 30<<20, 30<<20, 30<<20)
	main.IO("/data/mesh\x1b[2J", "main>read_mesh", format.IO{Kind: format.WaitFile, Bytes: 30 << 20, Nanos: 9e6})
	main.Work("main>solve", 30).Allocate("main>solve", 64, 10<<20, 40<<20).Work("main>solve", 30).Free("main>read_mesh>grow", 30<<20, 10<<20)
	for range 2000 {
		main.IO("/data/log", "main>log", format.IO{Operation: 1, Kind: format.WaitFile, Bytes: 12, Nanos: 1500})
	}
	main.Work("main>solve", 20).Counted("cycles", 3e8, 0).Counted("instructions", 45e7, 0).Counted("task-clock", 1e8, 0).Exit()
	r, err := build.FromDir(context.Background(), run.Write(t, t.TempDir()), build.Options{})
	if err != nil {
		t.Fatal(err)
	}
	r.Hints = nil
	var got strings.Builder
	for _, options := range []text.Options{{}, {Counters: true, IO: true, Memory: true}} {
		var page strings.Builder
		if err := text.Write(&page, r, options); err != nil {
			t.Fatal(err)
		}
		for paragraph := range strings.SplitSeq(page.String(), "\n\n") {
			if got.Len() > 0 && !strings.HasPrefix(paragraph, "./app") && !strings.HasPrefix(paragraph, "Next") || strings.HasPrefix(paragraph, "Counters") {
				got.WriteString(paragraph + "\n\n")
			}
		}
	}
	if *update {
		if err := os.WriteFile(expected, []byte(got.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, _ := os.ReadFile(expected)
	if diff := cmp.Diff(string(want), got.String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

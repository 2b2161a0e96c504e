package part_test

import (
	"context"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"holdup/internal/export/exporttest"
	"holdup/internal/export/part"
	"holdup/internal/index"
)

func TestListsTakeWhatPeopleType(t *testing.T) {
	for fixture, cases := range map[exporttest.Fixture]map[string]string{
		exporttest.MPI: {
			"--ranks=0,2|--threads=1": "0/1 2/1", "--ranks= 1 - 2 |--threads=main": "1/1 2/1", "--ranks=[0..1]|--threads=1": "0/1 1/1",
			"--ranks=1-|--threads=1": "1/1 2/1", "--ranks=0 2,|--threads=1": "0/1 2/1", "--ranks=0|--ranks=1:1|--threads=1-2": "0/1 0/2 1/1 1/2",
			"--ranks=3": `"3" is no rank of the trace, which has ranks 0-2`, "--ranks=2-1": "write 1-2", "--ranks=-1": "no number or range",
			"--ranks=": "the list is empty", "--ranks=99999999999999999999": "no number or range",
		},
		exporttest.Threaded: {
			"--threads=left,3": "0/2 0/3", "--threads=TID": "0/2", "--threads=0": `"0" is no thread`, "--ranks=0": "has no ranks",
			"--from=1h": "the run is only", "--threads=left|--to=1us": "none of the chosen threads ran",
		},
	} {
		ix, err := index.Open(context.Background(), fixture.Write(t), index.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for args, want := range cases {
			args = strings.Replace(args, "TID", fmt.Sprint(ix.Threads[1].TID), 1)
			if got := chosenBy(ix, strings.Split(args, "|")); got != want && (want[1] == '/' || !strings.Contains(got, want)) {
				t.Errorf("%s gives %q, and not %q", args, got, want)
			}
		}
		_ = ix.Close()
	}
}

// chosenBy lists rank/number of each thread, or else gives the error.
func chosenBy(ix *index.Index, args []string) string {
	kept, flags := part.Whole(), flag.NewFlagSet("export", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Var(&kept.Ranks, "ranks", "")
	flags.Var(&kept.Threads, "threads", "")
	flags.DurationVar((*time.Duration)(&kept.Within.Begin), "from", 0, "")
	flags.DurationVar((*time.Duration)(&kept.Within.End), "to", 0, "")
	if err := flags.Parse(args); err != nil {
		return err.Error()
	}
	chosen, err := kept.Select(ix)
	if err != nil {
		return err.Error()
	}
	var threads []string
	for _, thread := range chosen.Threads {
		threads = append(threads, fmt.Sprint(thread.Process.Rank, "/", thread.Number))
	}
	slices.Sort(threads)
	return strings.Join(threads, " ")
}

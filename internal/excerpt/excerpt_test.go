package excerpt

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"holdup/internal/format"
	"holdup/internal/symbol"
	"holdup/internal/tracetest"
)

func TestScheduleThinsEvenly(t *testing.T) {
	const count = 16
	var earlier []time.Duration
	var earlierLength time.Duration
	for length := 100 * time.Millisecond; length < 1000*time.Hour; length += length / 7 {
		starts := Schedule(length, count)
		if len(starts) > count || len(starts) < count/2 || !slices.IsSorted(starts) {
			t.Fatalf("%v has the starts %v", length, starts)
		}
		previous := time.Duration(0)
		for _, start := range append(slices.Clone(starts), length) {
			if start-previous > 4*length/count {
				t.Errorf("%v has no start from %v to %v", length, previous, start)
			}
			if start < earlierLength && !slices.Contains(earlier, start) {
				t.Errorf("%v needs %v, which was dropped at %v", length, start, earlierLength)
			}
			previous = start
		}
		earlier, earlierLength = starts, length
	}
}

func TestAnExcerptFitsAndKeepsWhatIsOpen(t *testing.T) {
	run, ranks := tracetest.NewJob(1, 1)
	rank := ranks[0]
	rank.Create("ended").Work("ended>early", 1).Finish()
	rank.Create("sleeper").Block(format.WaitSleep, "sleeper>nap", 5000)
	rank.Enter("solve")
	for i := range 3000 {
		rank.Work("main>step", 1).Allreduce("main>reduce", float64(i*i%997)/1000)
	}
	dir := run.Write(t, t.TempDir())
	streams, _ := format.Streams(dir)
	const limit, start = 4 << 10, 500 * time.Millisecond
	request := Request{Excerpts: format.Excerpts{Bytes: limit}, Streams: streams, Starts: []time.Duration{start, time.Hour}, Dir: dir, Resolver: symbol.NewResolver()}
	if err := Take(t.Context(), request); err != nil {
		t.Fatal(err)
	}
	found := List(dir)
	if len(found) != 1 || len(found[start]) != 1 {
		t.Fatalf("the excerpts are %v", found)
	}
	packed := filepath.Join(t.TempDir(), "excerpt"+format.PackedSuffix)
	if info, err := os.Stat(found[start][0]); err != nil || info.Size() > limit || info.Size() < limit/2 || os.Link(found[start][0], packed) != nil {
		t.Fatal(info, err)
	}
	stream, err := format.OpenStream(packed)
	if err != nil {
		t.Fatal(err)
	}
	defer stream.Close()
	var functions []string
	stream.Definitions(func(event *format.Event) {
		if event.Kind == format.KindSymbol {
			functions = append(functions, event.Symbol().Function)
		}
	})
	if !slices.Contains(functions, "nap") || !slices.Contains(functions, "step") || slices.Contains(functions, "early") {
		t.Errorf("it names %q", functions)
	}
	carried := map[uint32][]format.Kind{}
	stream.Events(func(thread uint32, event *format.Event) {
		if event.Ticks < uint64(start) {
			carried[thread] = append(carried[thread], event.Kind)
		}
	})
	if len(carried) != 2 || !slices.Contains(carried[1], format.KindInside) || !slices.Contains(carried[3], format.KindBegin) || len(stream.Damage) > 0 {
		t.Errorf("before its start it has %v, with %q", carried, stream.Damage)
	}
}

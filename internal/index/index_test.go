package index_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"holdup/internal/cache"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/store"
	"holdup/internal/tracetest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// contents spells out everything that a reader sees of the threads and messages.
func contents(ix *index.Index) string {
	var out strings.Builder
	fmt.Fprintln(&out, ix.Length, ix.Alignment, ix.FirstWait, ix.Warnings)
	for _, thread := range ix.Threads {
		t := ix.Timeline(thread)
		fmt.Fprintln(&out, thread.ThreadFacts, all(t.Spans), all(t.Segments), all(t.Samples), all(t.Releases), all(t.Parallels), all(t.Edges), all(t.Inferred))
	}
	for _, p := range ix.Processes {
		fmt.Fprintln(&out, p.Rank, all(ix.Transfers(p)), all(ix.Partners(p)))
	}
	for object := range model.ObjectID(len(ix.Objects)) {
		fmt.Fprintln(&out, all(ix.HoldsOf(object)), all(ix.ArrivalsAt(object)))
	}
	return out.String()
}

func all[T any](c store.Cursor[T]) (records []T) {
	for record := range c.All() {
		records = append(records, *record)
	}
	return records
}

func runs() map[string]*tracetest.Run {
	return map[string]*tracetest.Run{"job": tracetest.LongJob(4, 2, 150), "team": tracetest.LongTeam(3, 150), "convoy": tracetest.LongConvoy(3, 150)}
}

func TestManyReadersSeeTheSameWhereverTheTablesLie(t *testing.T) {
	for name, run := range runs() {
		dir := run.Write(t, t.TempDir())
		inMemory, err := index.New(t.Context(), dir, index.Options{})
		check(t, err)
		spilled, err := index.New(t.Context(), dir, index.Options{Store: store.New(0)})
		check(t, err)
		want := contents(inMemory)
		var readers sync.WaitGroup
		for range 4 {
			readers.Go(func() {
				if contents(spilled) != want {
					t.Errorf("the %s reads differently from a store with no memory", name)
				}
			})
		}
		readers.Wait()
		check(t, errors.Join(inMemory.Close(), spilled.Close()))
	}
}

func TestASavedIndexLoadsAsItWas(t *testing.T) {
	for name, run := range runs() {
		dir := tracetest.Pad(t, run.Write(t, t.TempDir()), cache.Large)
		c := cache.Of(dir)
		built, err := index.New(t.Context(), dir, index.Options{Savable: true})
		check(t, err)
		_, err = built.Save(t.Context(), c)
		check(t, err)
		moved := dir + "-moved"
		check(t, os.Rename(dir, moved))
		loaded := index.Load(t.Context(), moved, cache.Existing(moved))
		if loaded == nil {
			t.Fatalf("the %s does not load", name)
		}
		if contents(loaded) != contents(built) || filepath.Dir(loaded.Processes[0].Stream) != moved {
			t.Errorf("the %s loads differently", name)
		}
		check(t, errors.Join(built.Close(), loaded.Close()))
	}
}

func TestEachSpanIsCoveredByItsSegments(t *testing.T) {
	for name, run := range runs() {
		ix, err := index.New(t.Context(), run.Write(t, t.TempDir()), index.Options{})
		check(t, err)
		for _, thread := range ix.Threads {
			timeline, spans := ix.Timeline(thread), 0
			for span, segments := range timeline.SpansIn(model.Interval{Begin: -1, End: ix.Length}) {
				reached := span.Begin
				for _, segment := range segments {
					if segment.Begin == reached {
						reached = segment.End
					}
				}
				if spans++; reached != span.End {
					t.Fatalf("in the %s, the span %+v has the segments %+v", name, span, segments)
				}
			}
			if spans != timeline.Spans.Len() {
				t.Errorf("in the %s, %d of %d spans are yielded", name, spans, timeline.Spans.Len())
			}
		}
		check(t, ix.Close())
	}
}

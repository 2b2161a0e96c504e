package index_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"sync"
	"testing"

	"holdup/internal/analysis/blame"
	"holdup/internal/cache"
	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

func answers(ix *index.Index) string {
	var all []any
	for _, options := range []build.Options{{Slowest: 2}, {From: 20 * model.Millisecond, To: 900 * model.Millisecond}} {
		r, err := build.FromIndex(ix, options)
		all = append(all, r, err)
	}
	encoded, _ := json.Marshal(all) // the report's own tests cover that
	return string(encoded)
}

func TestReadersAndAStoredIndexAnswerAsTheOriginal(t *testing.T) {
	dir := twoRanks(t, 200)
	tracetest.Pad(t, dir, cache.Large)
	plain, err := index.Open(dir, nil)
	check(t, err)
	want := answers(plain)
	check(t, plain.Close())
	for _, budget := range []int64{0, 20_000, index.DefaultBudget} {
		c := cache.Of(dir)
		ix, err := index.New(dir, budget, nil)
		check(t, err)
		var readers sync.WaitGroup
		for range 2 {
			readers.Go(func() {
				var got string
				if err := ix.Read(func(reader *index.Index) error { got = answers(reader); return nil }); err != nil || got != want {
					t.Errorf("with a budget of %d, a reader's answers differ (%v)", budget, err)
				}
			})
		}
		_, err = ix.Save(t.Context(), c)
		readers.Wait()
		check(t, err)
		check(t, ix.Close())

		moved := filepath.Join(t.TempDir(), "moved")
		check(t, os.Rename(dir, moved))
		dir = moved
		stored := index.Load(dir, cache.Existing(dir))
		if stored == nil || answers(stored) != want || filepath.Dir(stored.Processes[0].Stream) != dir {
			t.Fatalf("with a budget of %d, the stored index differs", budget)
		}
		check(t, stored.Close())
	}
}

// It fails when the model gets a pointer that Trace.Copy does not know of.
func TestAReaderReachesNoneOfTheOriginalsThreads(t *testing.T) {
	run, ranks := tracetest.NewJob(4, 2)
	for _, rank := range ranks {
		rank.Create("helper").Work("helper>poll", 1)
		rank.Allreduce("main>sum", 1).Stuck(format.WaitMessage, "MPI_Recv", "main>get", 0)
	}
	ix, err := index.Open(run.Write(t, t.TempDir()), nil)
	check(t, err)
	original := map[uintptr]bool{}
	for _, thread := range ix.Threads {
		original[reflect.ValueOf(thread).Pointer()], original[reflect.ValueOf(thread.Process).Pointer()] = true, true
	}
	seen := map[uintptr]bool{}
	var visit func(v reflect.Value, path string)
	visit = func(v reflect.Value, path string) {
		switch v.Kind() {
		case reflect.Pointer:
			if original[v.Pointer()] {
				t.Errorf("%s leads to the original", path)
			} else if !v.IsNil() && !seen[v.Pointer()] {
				seen[v.Pointer()] = true
				visit(v.Elem(), path)
			}
		case reflect.Struct:
			for field, value := range v.Fields() {
				visit(value, path+"."+field.Name)
			}
		case reflect.Slice, reflect.Array:
			for i := range v.Len() {
				visit(v.Index(i), path)
			}
		case reflect.Map:
			for entry := v.MapRange(); entry.Next(); {
				visit(entry.Key(), path)
				visit(entry.Value(), path)
			}
		}
	}
	check(t, ix.Read(func(reader *index.Index) error {
		visit(reflect.ValueOf(reader), "Index")
		return nil
	}))
	check(t, ix.Close())
}

func TestAnAbandonedReportLeavesNoGoroutine(t *testing.T) {
	dir := twoRanks(t, 300)
	ix, err := index.Open(dir, nil)
	check(t, err)
	ended, finished := make(chan struct{}), false
	go func() {
		defer close(ended)
		_ = ix.Read(func(reader *index.Index) error {
			_, err := build.FromIndex(reader, build.Options{Observe: func(during model.Interval, _ blame.Use) {
				if during.End > 100*model.Millisecond {
					reader.Abandon()
				}
			}})
			finished = true
			return err
		})
	}()
	<-ended
	stacks := make([]byte, 1<<20)
	if stacks = stacks[:runtime.Stack(stacks, true)]; finished || bytes.Contains(stacks, []byte("analysis/blame")) {
		t.Errorf("finished is %v, and these are left:\n%s", finished, stacks)
	}
	check(t, ix.Close())
}

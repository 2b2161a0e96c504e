package assemble_test

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"reflect"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"holdup/internal/assemble"
	"holdup/internal/format"
	"holdup/internal/ingest"
	"holdup/internal/model"
	"holdup/internal/symbol"
	"holdup/internal/tracetest"
	"holdup/internal/tracetest/recorded"
)

var resolver = symbol.NewResolver()

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// lastRecords is a sink for the records that a thread gives when it is closed.
type lastRecords struct {
	ingest.Discard
	records *[]any
}

func (l lastRecords) AddSpan(span *model.Span)        { *l.records = append(*l.records, *span) }
func (l lastRecords) AddSample(sample *model.Sample)  { *l.records = append(*l.records, *sample) }
func (l lastRecords) AddParallel(run *model.Parallel) { *l.records = append(*l.records, *run) }

// settle assembles a trace from summaries that have been through carry. It also returns the threads' last records.
func settle(t testing.TB, dir string, carry func(*ingest.Summary) *ingest.Summary) (trace *model.Trace, records []any) {
	b, err := assemble.Open(dir)
	check(t, err)
	for _, stream := range b.Trace.Streams {
		summary, err := ingest.Read(t.Context(), stream, resolver, func(int) ingest.Sink { return ingest.Discard{} })
		check(t, err)
		sinks := make([]ingest.Sink, len(summary.Threads))
		for i := range sinks {
			sinks[i] = lastRecords{records: &records}
		}
		b.Add(stream, carry(summary), sinks)
	}
	b.Join()
	return b.Settle(false), records
}

func asItIs(summary *ingest.Summary) *ingest.Summary { return summary }

// stuckInRegions writes a trace whose threads have waits, teams, regions and ranges open at its end.
func stuckInRegions(t *testing.T) (dir string) {
	run, main := tracetest.New(4)
	main.Enter("main").Push("own", "open").StartRange("own", "range", 1).Value("own", "curve", 2).StopRange("own", 9)
	main.NewTeam(2).Run("main>loop", func(number int, thread *tracetest.Thread) {
		thread.Enter("kernel").Work("loop>kernel", 2+4*number).Leave()
	})
	main.Begin(tracetest.Wait{Kind: format.WaitMutex, On: "lock", In: "main>end"})
	return run.Write(t, t.TempDir())
}

func TestSummariesSurviveGob(t *testing.T) {
	dirs := map[string]string{"stuck in regions": stuckInRegions(t)}
	for _, name := range recorded.Names() {
		dirs[name] = recorded.Write(t, name)
	}
	for name, dir := range dirs {
		want, wantRecords := settle(t, dir, asItIs)
		got, gotRecords := settle(t, dir, func(summary *ingest.Summary) (decoded *ingest.Summary) {
			var encoded bytes.Buffer
			check(t, gob.NewEncoder(&encoded).Encode(summary))
			check(t, gob.NewDecoder(&encoded).Decode(&decoded))
			return decoded
		})
		// Each process and thread is compared once, and pointers to them by their ids.
		options := cmp.Options{
			cmpopts.EquateEmpty(), cmp.Exporter(func(reflect.Type) bool { return true }),
			cmp.Comparer(func(a, b *model.Process) bool { return a == b || a != nil && b != nil && a.Stream == b.Stream }),
			cmp.Comparer(func(a, b *model.Thread) bool { return a == b || a != nil && b != nil && a.ID == b.ID }),
		}
		if diff := cmp.Diff(contents(want, wantRecords), contents(got, gotRecords), options); diff != "" {
			t.Errorf("%s differs (-direct +decoded):\n%s", name, diff)
		}
	}
}

func contents(trace *model.Trace, records []any) []any {
	all := []any{trace, records}
	for _, p := range trace.Processes {
		all = append(all, *p)
	}
	for _, thread := range trace.Threads {
		all = append(all, *thread)
	}
	return all
}

func TestIDsArePlaces(t *testing.T) {
	var launchers int
	for _, name := range recorded.Names() {
		trace, _ := settle(t, recorded.Write(t, name), asItIs)
		for place, p := range trace.Processes {
			if p.ID != model.ProcessID(place) {
				t.Errorf("%s: process %d has the id %d", name, place, p.ID)
			}
		}
		for _, p := range trace.Launchers {
			launchers++
			if p.ID != model.NoProcess {
				t.Errorf("%s: a launcher has the id %d", name, p.ID)
			}
		}
	}
	if launchers == 0 {
		t.Error("no trace has a launcher")
	}
}

func TestSecondReadingsRunAtOnceAndCanBeCancelled(t *testing.T) {
	trace, _ := settle(t, stuckInRegions(t), asItIs)
	p, part := trace.Processes[0], model.Interval{Begin: model.Millisecond, End: 4 * model.Millisecond}
	want, err := ingest.UsageWithin(t.Context(), p, resolver, part, false)
	check(t, err)
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			if got, err := ingest.UsageWithin(t.Context(), p, resolver, part, false); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("a reader gets %+v (%v)", got, err)
			}
			var ranges int
			if err := ingest.EachRange(t.Context(), p, resolver, func(ingest.Range) { ranges++ }); err != nil || ranges != 1 {
				t.Errorf("a reader finds %d ranges (%v)", ranges, err)
			}
		})
	}
	readers.Wait()

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err = ingest.Watch(ctx, p, resolver, &ingest.KindFilter{}, func(*model.Thread) ingest.Watcher {
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("a reading that is cancelled midway gives %v", err)
	}
	if _, err := ingest.UsageWithin(ctx, p, resolver, part, false); !errors.Is(err, context.Canceled) {
		t.Errorf("a reading that is cancelled beforehand gives %v", err)
	}
}

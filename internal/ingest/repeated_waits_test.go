package ingest_test

import (
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"holdup/internal/format"
	"holdup/internal/ingest"
	"holdup/internal/model"
	"holdup/internal/symbol"
	"holdup/internal/testenv"
)

func init() { testenv.SeedProperties(100) }

// recordList is a sink that keeps its records in the order of their coming.
type recordList struct {
	ingest.Discard
	Records []any
}

func (l *recordList) AddSpan(span *model.Span)          { l.Records = append(l.Records, *span) }
func (l *recordList) AddSample(sample *model.Sample)    { l.Records = append(l.Records, *sample) }
func (l *recordList) AddRelease(release *model.Release) { l.Records = append(l.Records, *release) }
func (l *recordList) AddStep(step *model.Step)          { l.Records = append(l.Records, *step) }

// resultOf returns all that a stream of one thread is read to.
func resultOf(t *testing.T, path string) []any {
	sink := &recordList{}
	summary, err := ingest.Read(t.Context(), path, symbol.NewResolver(), func(int) ingest.Sink { return sink })
	if err != nil {
		t.Fatal(err)
	}
	usage := summary.Close(summary.Latest+10, []ingest.Sink{sink})
	return []any{sink.Records, usage, summary.Tables, summary.Threads[0].ThreadFacts, summary.Session}
}

// withoutPlainEnds copies a stream, with all waits written in full and ended by a code that also means success. Such
// waits take the general path.
func withoutPlainEnds(t *testing.T, path string) string {
	stream, err := format.OpenStream(path)
	if err != nil {
		t.Fatal(err)
	}
	defer stream.Close()
	copied := format.Composition{}
	stream.Definitions(func(e *format.Event) { copied.Add(0, e) })
	stream.Events(func(thread uint32, e *format.Event) {
		if e.Kind == format.KindEnd && e.End().Code == 0 {
			e = format.End{Code: uint64(syscall.EOWNERDEAD)}.At(e.Ticks)
		}
		copied.Add(thread, e)
	})
	return pack(t, copied)
}

var (
	send = format.Send{Group: world, Peer: 1, Bytes: 4}
	// phrases are what a random thread is made of. The first are the commonest.
	phrases = [][]event{
		{format.Again{Length: 3, Slot: sendSlot + withMessage}},
		{beginSend, format.End{}, send},
		{format.Again{Length: 2, Slot: sendSlot}, send},
		{format.Again{Length: 9, Slot: sendSlot}, format.Receive{Group: world, Peer: 1, Tag: 7}},
		{beginReceive, format.End{}, format.Post{Group: world, Request: 1}},
		{format.Begin{Kind: format.WaitMessage, Object: world, Stack: sendStack + 2, Name: receiveName}, format.End{}}, // in the send's slot
		{format.Begin{Kind: format.WaitSleep, Stack: sendStack}, format.End{}},
		{format.Begin{Kind: format.WaitInit, Stack: receiveStack, Name: sendName}, format.End{}},
		{format.Sample{Stack: sendStack, CPU: 1000}},
		{format.Enter{Region: outerRegion}, format.Enter{Region: innerRegion}},
		{format.Leave{}},
		{format.Push{Region: innerRegion}},
		{format.Pop{}},
		{format.Reading{Counter: sendName, Delta: 5}},
		{format.TeamBegin{Team: world, Stack: sendStack}},
		{format.TeamEnd{Team: world, Threads: 1}},
		{format.Begin{Kind: format.WaitBarrier, Stack: receiveStack}},
		{format.End{}},
		{format.Gap{}},
	}
)

func TestRepeatedWaitsGiveWhatTheGeneralPathDoes(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		path := composeRank(t, func(emit func(uint64, event), define func(event)) {
			define(format.Cut{Nanos: rapid.Uint64Range(0, 30).Draw(r, "cut")})
			pause := rapid.Uint64Range(0, 400).Draw(r, "pause")
			define(format.Window{Nanos: pause, Paused: 1})
			define(format.Window{Nanos: pause + rapid.Uint64Range(1, 30).Draw(r, "length")})
			emit(1, format.Start{})
			for range 100 {
				for _, e := range rapid.SampledFrom(phrases).Draw(r, "phrase") {
					emit(rapid.Uint64Range(0, 5).Draw(r, "ticks"), e)
				}
			}
		})
		if diff := cmp.Diff(resultOf(t, withoutPlainEnds(t, path)), resultOf(t, path), cmpopts.EquateEmpty()); diff != "" {
			r.Fatalf("-general +repeated:\n%s", diff)
		}
	})
}

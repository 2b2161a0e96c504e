package ingest_test

import (
	"os"
	"syscall"
	"testing"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/ingest"
	"holdup/internal/model"
	"holdup/internal/symbol"
)

const callLength, betweenEvents = 80, 100

// spanCounter counts spans, and discards all records.
type spanCounter struct {
	ingest.Discard
	spans int
}

func (c *spanCounter) AddSpan(*model.Span) { c.spans++ }

func cpuNanos() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // the arguments are valid
	return usage.Utime.Nano() + usage.Stime.Nano()
}

// measure reports the CPU time for each span, or if there are none for each function call. That includes unpacking
// and garbage collection on other cores.
func measure(b *testing.B, streams ...string) {
	b.ReportAllocs()
	resolver, sink := symbol.NewResolver(), &spanCounter{}
	var regionCalls int64
	start := cpuNanos()
	for b.Loop() {
		for _, stream := range streams {
			summary, err := ingest.Read(b.Context(), stream, resolver, func(int) ingest.Sink { return sink })
			if err != nil || summary.Damage != "" {
				b.Fatalf("%s is not read whole (%v)", stream, err)
			}
			for _, total := range summary.Usage.Regions {
				regionCalls += total.Calls
			}
		}
	}
	b.ReportMetric(float64(cpuNanos()-start)/float64(max(int64(sink.spans), regionCalls)), "cpu-ns/call")
}

// shortMessages is a script of sends and receives in the probe's short form, which only works within one chunk.
func shortMessages(emit func(uint64, event), _ func(event)) {
	for round := range uint64(spec.MaxChunk / 10) {
		for _, call := range []struct {
			begin   format.Begin
			slot    uint64
			message event
		}{{beginSend, sendSlot, format.Send{Group: world, Peer: 1, Bytes: 4}}, {beginReceive, receiveSlot, format.Receive{Group: world, Peer: 1, Bytes: 4}}} {
			length := callLength + round*round%41
			switch round {
			case 0:
				emit(betweenEvents, call.begin)
				emit(length, format.End{})
				emit(0, call.message)
			case 1:
				emit(length+1, format.Again{Length: length, Slot: call.slot})
				emit(0, call.message)
			default:
				emit(length+1, format.Again{Length: length, Slot: call.slot + withMessage})
			}
		}
	}
}

// longMessages returns a script of so many sends, each written in full.
func longMessages(count uint64) script {
	return func(emit func(uint64, event), _ func(event)) {
		for i := range count {
			emit(betweenEvents, beginSend)
			emit(callLength+i*i%41, format.End{})
			emit(0, format.Send{Group: world, Peer: 1, Tag: i, Bytes: 4, Request: i + 1})
		}
	}
}

func functionCalls(emit func(uint64, event), _ func(event)) {
	for i := range uint64(200_000) {
		emit(1, format.Enter{Region: outerRegion})
		emit(1+i*i%41, format.Enter{Region: innerRegion})
		emit(1+i*i%43, format.Leave{})
		emit(1, format.Leave{})
	}
}

// BenchmarkRead measures the first pass, with a sink that discards.
func BenchmarkRead(b *testing.B) {
	b.Run("short messages", func(b *testing.B) { measure(b, composeRank(b, shortMessages)) })
	b.Run("long messages", func(b *testing.B) { measure(b, composeRank(b, longMessages(200_000))) })
	b.Run("small stream", func(b *testing.B) { measure(b, composeRank(b, longMessages(500))) })
	b.Run("function calls", func(b *testing.B) { measure(b, composeRank(b, functionCalls)) })
}

// BenchmarkReadTrace does the same for the trace whose absolute path is in HOLDUP_BENCH_TRACE.
func BenchmarkReadTrace(b *testing.B) {
	dir := os.Getenv("HOLDUP_BENCH_TRACE")
	if dir == "" {
		b.Skip("set HOLDUP_BENCH_TRACE")
	}
	streams, err := format.Streams(dir)
	if err != nil {
		b.Fatal(err)
	}
	measure(b, streams...)
}

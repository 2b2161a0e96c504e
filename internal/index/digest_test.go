package index_test

import (
	"encoding/json"
	"io"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"

	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/report/build"
	"holdup/internal/report/text"
	"holdup/internal/symbol"
	"holdup/internal/tracetest"
)

// twoRanks writes a trace that has every kind of record, and returns it with its first stream.
func twoRanks(t *testing.T, rounds int) (dir, stream string) {
	const world = 1000
	run, first := tracetest.New(4)
	second, helper := first.Spawn("app"), first.Create("helper")
	team := first.NewTeam(2)
	for round := range uint64(rounds) {
		first.Take("lock").Work("main>solve", 2).Release("lock", "main>solve")
		helper.Wait(format.WaitMutex, "lock", "helper>get", 2).Work("helper>put", 1)
		team.Run("main>loop", func(number int, thread *tracetest.Thread) { thread.Work("main>loop", number+1) })
		first.Block(format.WaitMessage, "main>post", 0.1).Emit(format.Send{Group: world, Peer: 1, Tag: round, Bytes: 8, Request: 1})
		first.Block(format.WaitMessage, "main>await", 0.3).Emit(format.Complete{Request: 1})
		second.Block(format.WaitMessage, "main>get", 4.4).Emit(format.Receive{Group: world, Tag: round, Bytes: 8})
		for _, rank := range []*tracetest.Thread{first, second} {
			rank.Block(format.WaitCollective, "main>sum", 1).Emit(format.Collective{Group: world, Round: round})
		}
	}
	for _, window := range []format.Window{{Nanos: 1e6, Paused: 1}, {Nanos: 15e5}, {Nanos: 1e15, Paused: 1}} {
		first.Declare(window)
	}
	helper.Take("lock").Die(1)
	first.Begin(tracetest.Wait{Kind: format.WaitMutex, On: "lock", In: "main>end"})
	dir = run.Write(t, t.TempDir())
	streams, err := format.Streams(dir)
	check(t, err)
	for rank, path := range streams {
		events, err := os.ReadFile(path)
		check(t, err)
		more := format.Rank{Rank: uint64(rank), Size: 2}.At(0).Text(0) + "\n" + format.Group{ID: world, Members: []uint64{0, 2, 1}}.At(0).Text(0) + "\n"
		check(t, os.WriteFile(path, append(events, more...), 0o600))
	}
	return dir, streams[0]
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func reportOf(t *testing.T, dir string) string {
	t.Helper()
	r, err := build.FromDir(dir, build.Options{Slowest: 2})
	check(t, err)
	check(t, text.Write(io.Discard, r, text.Options{Threads: true, Ranks: true, Regions: true, Tree: true}))
	encoded, err := json.Marshal(r)
	check(t, err)
	return string(encoded)
}

func TestDigestHoldsAllOfTheReduction(t *testing.T) {
	// These end a series before, at and after the ends of blocks and of batches.
	for _, rounds := range []int{1, 64, 65, 2048, 2100} {
		dir, stream := twoRanks(t, rounds)
		want := reportOf(t, dir)
		check(t, index.StoreDigest(stream, symbol.NewResolver()))
		reduced, err := index.Contents(stream, false, index.DefaultBudget)
		check(t, err)
		for _, budget := range []int64{0, index.DefaultBudget} {
			if loaded, err := index.Contents(stream, true, budget); err != nil || !reflect.DeepEqual(loaded, reduced) {
				t.Fatalf("after %d rounds the digest differs (%v)", rounds, err)
			}
		}
		if reportOf(t, dir) != want {
			t.Errorf("after %d rounds the report differs", rounds)
		}
	}
}

func TestReportReadsAFreshDigestOnly(t *testing.T) {
	dir, stream := twoRanks(t, 1)
	want := reportOf(t, dir)
	check(t, index.Forge(stream, func(v reflect.Value) {
		if v.Kind() == reflect.String && v.String() == "solve" {
			v.SetString("forged")
		}
	}))
	if !index.HasDigest(stream) || reportOf(t, dir) == want {
		t.Fatal("the digest is not used")
	}
	whole, err := os.ReadFile(format.DigestPath(stream))
	check(t, err)
	forged := reportOf(t, dir)
	for at := 0; at < len(whole); at += 1 + at/40 {
		flipped := slices.Clone(whole)
		flipped[at] ^= 4
		for _, damaged := range [][]byte{whole[:at], flipped} {
			check(t, os.WriteFile(format.DigestPath(stream), damaged, 0o600))
			// A few bits of the compression's own header do not matter.
			if got := reportOf(t, dir); got != want && (got != forged || !index.HasDigest(stream) || at < 36) {
				t.Fatalf("damage at %d is believed", at)
			}
		}
	}
	events, err := os.ReadFile(stream)
	check(t, err)
	check(t, os.WriteFile(format.DigestPath(stream), whole, 0o600))
	check(t, os.WriteFile(stream, append(events, '\n'), 0o600))
	if index.HasDigest(stream) || reportOf(t, dir) != want {
		t.Error("the digest of a changed stream is used")
	}
}

// spoil sets a value to one of those that a careless reader would trip over.
func spoil(v reflect.Value, way int) {
	number := []int64{-1, 100, math.MaxInt64, math.MinInt64 + 1<<31}[way]
	switch {
	case v.CanInt():
		v.SetInt(number)
	case v.CanUint():
		v.SetUint(uint64(number))
	case v.CanFloat():
		v.SetFloat([]float64{-1, 100, math.NaN(), math.Inf(1)}[way])
	case v.Kind() == reflect.Bool:
		v.SetBool(!v.Bool())
	case v.Kind() == reflect.Slice && way == 0:
		v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
	case v.Kind() == reflect.Slice && way == 1 && v.Len() > 0:
		v.Set(v.Slice(1, v.Len()))
	default:
		v.SetZero()
	}
}

func TestNoValueInADigestBreaksTheReport(t *testing.T) {
	dir, stream := twoRanks(t, 1)
	var count int
	check(t, index.Forge(stream, func(reflect.Value) { count++ }))
	for target := range count {
		for way := range 4 {
			var at int
			check(t, index.Forge(stream, func(v reflect.Value) {
				if at++; at-1 == target {
					spoil(v, way)
				}
			}))
			reportOf(t, dir)
		}
	}
}

// BenchmarkFirstPass compares decoding a stream with loading its digest. HOLDUP_BENCH_STREAM names a
// packed stream, beside which the digest is stored.
func BenchmarkFirstPass(b *testing.B) {
	stream := os.Getenv("HOLDUP_BENCH_STREAM")
	if stream == "" {
		b.Skip("set HOLDUP_BENCH_STREAM")
	}
	if err := index.StoreDigest(stream, symbol.NewResolver()); err != nil {
		b.Fatal(err)
	}
	for name, path := range map[string]string{"stream": stream, "digest": format.DigestPath(stream)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := index.FirstPass(stream, path != stream); err != nil {
					b.Fatal(err)
				}
			}
			if info, err := os.Stat(path); err == nil {
				b.ReportMetric(float64(info.Size()), "file-bytes")
			}
		})
	}
}

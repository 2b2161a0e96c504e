package ingest_test

import (
	"path/filepath"
	"testing"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// The ids in the streams that composeRank writes.
const (
	world                    = 1
	sendName, receiveName    = 2, 3
	sendStack, receiveStack  = 4, 5
	outerRegion, innerRegion = 6, 7
	sendSlot, receiveSlot    = sendStack + 2, receiveStack + 2
	withMessage              = spec.AgainSlots
)

var (
	beginSend    = format.Begin{Kind: format.WaitMessage, Object: world, Stack: sendStack, Holder: 2, Name: sendName}
	beginReceive = format.Begin{Kind: format.WaitMessage, Object: world, Stack: receiveStack, Holder: 2, Name: receiveName}
)

type event interface {
	At(ticks uint64) *format.Event
}

// script emits a thread's events, each some ticks after the one before, and may add definitions.
type script func(emit func(after uint64, e event), define func(event))

// composeRank writes a packed stream of rank 0 of 2.
func composeRank(t testing.TB, play script) (path string) {
	stream := format.Composition{}
	define := func(e event) { stream.Add(0, e.At(0)) }
	for _, e := range []event{
		format.Process{PID: 1, Host: "host", Command: "app"}, format.Thread{ID: 1, TID: 1}, format.Rank{Size: 2},
		format.Group{ID: world, Members: []uint64{0, 2, 1}},
		format.Name{ID: sendName, Text: "MPI_Send"}, format.Name{ID: receiveName, Text: "MPI_Recv"},
		format.Stack{ID: sendStack, PCs: []uint64{0x100}}, format.Stack{ID: receiveStack, PCs: []uint64{0x200}},
		format.Region{ID: outerRegion, Name: "outer"}, format.Region{ID: innerRegion, Name: "inner"},
	} {
		define(e)
	}
	var now uint64
	play(func(after uint64, e event) {
		now += after
		stream.Add(1, e.At(now))
	}, define)
	return pack(t, stream)
}

func pack(t testing.TB, stream format.Composition) (path string) {
	path = filepath.Join(t.TempDir(), "rank"+format.PackedSuffix)
	if err := format.WriteWhole(path, stream.Pack); err != nil {
		t.Fatal(err)
	}
	return path
}

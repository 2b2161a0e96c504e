package index_test

import (
	"os"
	"testing"

	"holdup/internal/format"
	"holdup/internal/tracetest"
)

// twoRanks writes a trace that has every kind of record.
func twoRanks(t *testing.T, rounds int) (dir string) {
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
	return dir
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

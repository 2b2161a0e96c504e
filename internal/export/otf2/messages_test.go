package otf2

import (
	"path/filepath"
	"slices"
	"testing"

	"holdup/internal/events"
	"holdup/internal/export"
	"holdup/internal/export/exporttest"
	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/tracetest"
)

// exchange has a message that does not block, and then such a broadcast, on a communicator of the world's ranks 2 and 0.
func exchange() *tracetest.Run {
	run, ranks := tracetest.NewJob(3, 3)
	sender, receiver := ranks[2].On(2, 0), ranks[0].On(2, 0)
	sender.Pass(1)
	sender.Call(format.WaitTransfer, "MPI_Isend", "main", 1, format.Send{Group: sender.Group, Peer: 1, Tag: 7, Bytes: 8, Request: 1}).Pass(2)
	sender.Await("main>await", 1, format.Complete{Request: 1})
	receiver.Post(1).Pass(2)
	receiver.Await("main>await", 3, receiver.Got(0, 7, 1))
	for _, rank := range []*tracetest.Rank{sender, receiver} {
		rank.Call(format.WaitTransfer, "MPI_Ibcast", "main", 1, rank.Round(int(model.OneToN), 1, 2)).Await("main>await", 1, format.Complete{Request: 2})
	}
	tracetest.Finalize(ranks)
	return run
}

func TestRequestsUseTheRanksOfTheirCommunicator(t *testing.T) {
	t.Parallel()
	x := exporttest.Text(t, Format, exchange(), model.Interval{})
	r := read(t, x.Path)
	expectStory(t, r, 2, "SEND|NON_BLOCKING", `
2 MPI_ISEND Receiver: 1 ("main 100"), Communicator: "group 5 of 2 ranks", Tag: 7, Length: 8, Request: 1
6 MPI_ISEND_COMPLETE Request: 1
6 NON_BLOCKING_COLLECTIVE_REQUEST Request: 2
8 NON_BLOCKING_COLLECTIVE_COMPLETE Operation: BCAST, Communicator: "group 5 of 2 ranks", Root: 1 ("main 100"), Sent: 4, Received: 0, Request: 2
`)
	expectStory(t, r, 0, "RECV", `
1 MPI_IRECV_REQUEST Request: 1
6 MPI_IRECV Sender: 0 ("main 300"), Communicator: "group 5 of 2 ranks", Tag: 7, Length: 8, Request: 1
`)
}

func TestRequestWithOneEventInTheSelectionBlocks(t *testing.T) {
	t.Parallel()
	r := read(t, exporttest.Text(t, Format, exchange(), between(1.5, 6)).Path)
	if sends, receives := r.count("MPI_ISEND"), r.count("MPI_RECV"); sends != 1 || receives != 1 {
		t.Errorf("%d sends with a request, and %d receives without", sends, receives)
	}
}

func TestRanksThatAreLeftOutLeaveNoHole(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "out.otf2")
	_, err := export.Run(t.Context(), export.Request{Format: Format, Dir: exchange().Write(t, t.TempDir()), Path: path, Select: func(ix *index.Index) (events.Selection, error) {
		return events.Selection{Threads: slices.DeleteFunc(slices.Clone(ix.Threads), func(thread *model.Thread) bool { return thread.Process.Rank == 1 })}, nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	r := read(t, path)
	name, _ := r.definitions["LOCATION_GROUP"][1].reference("Name")
	if name != "rank 2 (app)" || r.count("MPI_IRECV") != 1 || r.count("MPI_COLLECTIVE_END") != 2 {
		t.Errorf("the second process is %q, with\n%s", name, r.story(1, "MPI"))
	}
}

func TestSelectionDropsWhatWouldShiftTheMatching(t *testing.T) {
	t.Parallel()
	run, ranks := tracetest.NewJob(2, 2)
	for round := range 3 {
		// The root is through at once, and the other comes 5 ms later.
		ranks[0].Send(1, 0, "main", 1).Call(format.WaitCollective, "MPI_Bcast", "main", 1, ranks[0].Round(int(model.OneToN), 0, 0)).Pass(8)
		ranks[1].Pass(5)
		ranks[1].Receive(0, 0, "main", 1).Call(format.WaitCollective, "MPI_Bcast", "main", 1, ranks[1].Round(int(model.OneToN), 0, 0)).Pass(float64(3 + round))
	}
	tracetest.Finalize(ranks)
	x := exporttest.Text(t, Format, run, between(4, 24))
	r := compare(t, x)
	expectStory(t, r, 0, "SEND|BEGIN", `
11 MPI_SEND Receiver: 1 ("main 200"), Communicator: "MPI_COMM_WORLD", Tag: 0, Length: 8
12 MPI_COLLECTIVE_BEGIN
`)
	expectStory(t, r, 1, "RECV|BEGIN", `
17 MPI_RECV Sender: 0 ("main 100"), Communicator: "MPI_COMM_WORLD", Tag: 0, Length: 8
17 MPI_COLLECTIVE_BEGIN
`)
}

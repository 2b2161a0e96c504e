package table

import (
	"holdup/internal/events"
	"holdup/internal/model"
)

type messageRow struct {
	Kind         string `parquet:"kind,dict"`
	Start        *int64 `parquet:"start_ns"`
	Posted       *int64 `parquet:"posted_ns"`
	End          *int64 `parquet:"end_ns"`
	FromThread   *int32 `parquet:"from_thread"`
	ToThread     *int32 `parquet:"to_thread"`
	FromRank     *int32 `parquet:"from_rank"`
	ToRank       *int32 `parquet:"to_rank"`
	Communicator int32  `parquet:"communicator,delta"`
	Tag          int32  `parquet:"tag,delta"`
	Bytes        int64  `parquet:"bytes,delta"`

	times   [3]int64
	numbers [3]int32
}

var messageKinds = events.KindsOf(events.Send, events.Receive, events.CollectiveEnd)

// makeMessageRows lists a message at its send, or at its receive if the send is not in the export.
func makeMessageRows(r *rows[messageRow], batch []events.Event) {
	for i := range batch {
		if e := &batch[i]; messageKinds.Has(e.Kind) && !e.Message.Void && (e.Kind != events.Receive || !e.Message.Whole) {
			r.add().describe(e, r.rank)
		}
	}
}

func (row *messageRow) describe(e *events.Event, rank *int32) {
	m := e.Message
	row.Kind = "message"
	row.Communicator = int32(m.Communicator)
	row.Tag = m.Tag
	row.Bytes = m.Bytes
	row.FromRank = rank
	if m.Peer != model.NoPeer {
		row.ToRank = cell(&row.numbers[0], m.Peer)
	}
	if m.From.Starter != events.NoThread {
		row.Start = cell(&row.times[0], int64(m.From.Begin))
		row.FromThread = cell(&row.numbers[1], int32(m.From.Starter))
	}
	if m.To.Starter != events.NoThread {
		row.Posted = cell(&row.times[1], int64(m.To.Begin))
		row.End = cell(&row.times[2], int64(m.To.Closing.End))
		row.ToThread = cell(&row.numbers[2], int32(m.To.Closer))
	}
	switch e.Kind {
	case events.CollectiveEnd:
		row.Kind = "collective"
		if !m.HasRoot() {
			row.ToRank = nil
		}
		if !e.Cut {
			row.End = cell(&row.times[2], int64(e.Time))
		}
	case events.Receive:
		row.FromRank, row.ToRank = row.ToRank, row.FromRank
	}
	if m.Communicator == 0 && e.Kind != events.CollectiveEnd {
		row.Kind = "user_message"
		if rank == nil {
			row.FromRank = nil
			row.ToRank = nil
		}
	}
}

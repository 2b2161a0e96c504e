package graph

import (
	"holdup/internal/model"
	"holdup/internal/store"
)

// The layouts of the model's records. A test holds them to the order of the records' fields.
var (
	SpanLayout     = store.Intervals(1)
	SampleLayout   = store.Instants(2)
	ReleaseLayout  = store.Instants(0)
	ParallelLayout = store.Intervals(0)
	NoteLayout     = store.Instants(0)
	TransferLayout = store.Layout{Times: 3}
	PartnerLayout  = store.Layout{Times: 3}
	ArrivalLayout  = store.Layout{Times: 3}
	SegmentLayout  = store.Intervals(2)
	EdgeLayout     = store.Instants(3)
)

// These give recorded tables the trace's ids and times as they are read.
type (
	spans     struct{ *model.Translation }
	samples   struct{ *model.Translation }
	releases  struct{ *model.Translation }
	parallels struct{ *model.Translation }
	notes     struct{ *model.Translation }
	transfers struct{ *model.Translation }
)

func (t spans) Translate(records []model.Span) {
	for i := range records {
		t.Span(&records[i])
	}
}

func (t samples) Translate(records []model.Sample) {
	for i := range records {
		t.Sample(&records[i])
	}
}

func (t releases) Translate(records []model.Release) {
	for i := range records {
		t.Release(&records[i])
	}
}

func (t parallels) Translate(records []model.Parallel) {
	for i := range records {
		t.Parallel(&records[i])
	}
}

func (t notes) Translate(records []model.Note) {
	for i := range records {
		t.Note(&records[i])
	}
}

func (t transfers) Translate(records []model.Transfer) {
	for i := range records {
		t.Transfer(&records[i])
	}
}

// TransfersOf returns a cursor that reads any table of a process's transfers with the trace's ids and times.
func TransfersOf(p *model.Process, table *store.Table[model.Transfer], s *store.Store) store.Cursor[model.Transfer] {
	return table.Cursor(s, transfers{&p.Translation})
}

package graph

import (
	"holdup/internal/model"
	"holdup/internal/store"
)

// The layouts of the records that are about devices.
var (
	OperationLayout    = store.Layout{Times: 3, Key: 1, Numbers: 2}
	PrerequisiteLayout = store.Layout{Times: 3, Key: 1}
)

// Operations returns a new cursor on a stream's operations, which are in order and do not overlap.
func (g *Graph) Operations(stream *model.Thread) store.Cursor[model.Operation] {
	return g.Recorded[stream.ID].Operations.Cursor(g.Store, operations{&stream.Process.Translation})
}

// Prerequisites returns a new cursor on those of a timeline's waits for a device or a launch, in the order of the waits.
func (g *Graph) Prerequisites(timeline *model.Thread) store.Cursor[model.Prerequisite] {
	return g.Recorded[timeline.ID].Prerequisites.Cursor(g.Store, prerequisites{&timeline.Process.Translation})
}

type (
	operations    struct{ *model.Translation }
	prerequisites struct{ *model.Translation }
)

func (t operations) Translate(records []model.Operation) {
	for i := range records {
		t.Operation(&records[i])
	}
}

func (t prerequisites) Translate(records []model.Prerequisite) {
	for i := range records {
		t.Prerequisite(&records[i])
	}
}

package graph_test

import (
	"testing"
	"unsafe"

	"holdup/internal/graph"
	"holdup/internal/model"
	"holdup/internal/store"
)

// A layout counts words, so a field that moves would silently become a table's key.
func TestEachLayoutsKeyIsTheFieldThatItsTableIsSortedBy(t *testing.T) {
	for name, c := range map[string]struct {
		layout store.Layout
		offset uintptr
	}{
		"span":         {graph.SpanLayout, unsafe.Offsetof(model.Span{}.End)},
		"segment":      {graph.SegmentLayout, unsafe.Offsetof(model.Segment{}.End)},
		"parallel":     {graph.ParallelLayout, unsafe.Offsetof(model.Parallel{}.End)},
		"sample":       {graph.SampleLayout, unsafe.Offsetof(model.Sample{}.Time)},
		"release":      {graph.ReleaseLayout, unsafe.Offsetof(model.Release{}.Time)},
		"note":         {graph.NoteLayout, unsafe.Offsetof(model.Note{}.Time)},
		"transfer":     {graph.TransferLayout, unsafe.Offsetof(model.Transfer{}.Begin)},
		"operation":    {graph.OperationLayout, unsafe.Offsetof(model.Operation{}.End)},
		"prerequisite": {graph.PrerequisiteLayout, unsafe.Offsetof(model.Prerequisite{}.End)},
		"edge":         {graph.EdgeLayout, unsafe.Offsetof(model.Edge{}.Target)},
	} {
		if key := 8 * uintptr(c.layout.Key); key != c.offset {
			t.Errorf("the key of a %s is at byte %d, and its field at %d", name, key, c.offset)
		}
	}
}

package graph_test

import (
	"errors"
	"testing"

	"holdup/internal/graph"
	"holdup/internal/model"
)

func TestSlotsKeepAValueForEachID(t *testing.T) {
	var slots graph.Slots[model.ThreadID, string]
	first, far := new("first"), new("far")
	if err := errors.Join(slots.Add(0, first), slots.Add(100_000, far)); err != nil {
		t.Fatal(err)
	}
	if err := slots.Add(0, far); !errors.Is(err, graph.ErrSlotTaken) {
		t.Errorf("adding twice gives %v", err)
	}
	if slots.Get(0) != first || slots.Get(1) != nil || slots.Get(-1) != nil || slots.Ensure(100_000, nil) != far {
		t.Error("a value is wrong")
	}
	if !slots.Remove(0) || slots.Remove(0) || slots.Get(0) != nil {
		t.Error("a removed value is still there")
	}
	if slots.ReleaseAll(); slots.Get(100_000) != nil {
		t.Error("a released value is still there")
	}
}

package model

import (
	"errors"
	"testing"
)

func TestSlotsOfOneTypeStayApart(t *testing.T) {
	var thread Thread
	var first, second Slot[int]
	if first.Add(&thread.Slots, 1) != nil || second.Add(&thread.Slots, 2) != nil {
		t.Fatal("an empty slot was refused")
	}
	if err := first.Add(&thread.Slots, 3); !errors.Is(err, ErrSlotTaken) {
		t.Errorf("a second add gives %v", err)
	}
	if value := first.Ensure(&thread.Slots, func() int { return 4 }); value != 1 {
		t.Errorf("the first slot holds %d", value)
	}
	if !first.Remove(&thread.Slots) || first.Remove(&thread.Slots) {
		t.Error("Remove does not say whether the value was there")
	}
	if value, ok := second.Get(&thread.Slots); value != 2 || !ok {
		t.Errorf("the second slot holds %d, %v", value, ok)
	}
	thread.ReleaseAll()
	if _, ok := second.Get(&thread.Slots); ok {
		t.Error("a value outlived ReleaseAll")
	}
}

package perfetto

import (
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"holdup/internal/export/lanes"
	"holdup/internal/model"
)

// interner gives ids to the names and stacks that a sequence repeats. A new entry is pending until it goes out with the
// packet that first uses it.
type interner struct {
	stacks  *model.Stacks
	pending wire
	// tables has, for each text, a bit for each table that it is in.
	tables     []uint32
	categories [lanes.Categories]bool
	callstacks map[model.StackID]bool
	frames     map[model.Function]uint64
	modules    map[string]uint64
}

func newInterner(stacks *model.Stacks) interner {
	return interner{stacks: stacks, callstacks: map[model.StackID]bool{}, frames: map[model.Function]uint64{}, modules: map[string]uint64{}}
}

func (n *interner) appendPending(w wire) wire {
	if len(n.pending) > 0 {
		w = protowire.AppendBytes(protowire.AppendTag(w, packetInterned, protowire.BytesType), n.pending)
		n.pending = n.pending[:0]
	}
	return w
}

func (n *interner) addText(table protowire.Number, id uint64, text string) {
	w, entry := n.pending.open(table)
	n.pending = w.number(entryID, id).text(entryText, text).close(entry)
}

func (n *interner) text(table protowire.Number, text *lanes.Text) uint64 {
	for len(n.tables) <= text.ID {
		n.tables = append(n.tables, 0)
	}
	if n.tables[text.ID]>>table&1 == 0 {
		n.tables[text.ID] |= 1 << table
		n.addText(table, uint64(text.ID), text.Value)
	}
	return uint64(text.ID)
}

func (n *interner) category(category lanes.Category) uint64 {
	id := uint64(category) + 1
	if !n.categories[category] {
		n.categories[category] = true
		n.addText(internedCategory, id, category.String())
	}
	return id
}

func (n *interner) callstack(stack model.StackID) uint64 {
	if !n.callstacks[stack] {
		n.callstacks[stack] = true
		var frames []uint64
		for frame := range n.stacks.Frames(stack) {
			frames = append(frames, n.frame(model.Function{Name: frame.Function, Module: frame.Module}))
		}
		w, entry := n.pending.open(internedCallstack)
		w = w.number(entryID, uint64(stack))
		for _, frame := range slices.Backward(frames) {
			w = w.number(callstackFrames, frame)
		}
		n.pending = w.close(entry)
	}
	return uint64(stack)
}

func (n *interner) frame(function model.Function) uint64 {
	id := n.frames[function]
	if id == 0 {
		id = uint64(len(n.frames) + 1)
		n.frames[function] = id
		n.addText(internedFunction, id, function.Name)
		mapping := n.mapping(function.Module)
		w, entry := n.pending.open(internedFrame)
		n.pending = w.number(entryID, id).number(frameFunction, id).number(frameMapping, mapping).close(entry)
	}
	return id
}

func (n *interner) mapping(module string) uint64 {
	id := n.modules[module]
	if id == 0 {
		id = uint64(len(n.modules) + 1)
		n.modules[module] = id
		n.addText(internedPath, id, module)
		w, entry := n.pending.open(internedMapping)
		n.pending = w.number(entryID, id).number(mappingPath, id).close(entry)
	}
	return id
}

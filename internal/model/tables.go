package model

import "math"

// NameID is a name's place in Tables.Names. 0 is the empty name.
type NameID int32

// Tables hold what records refer to by id. Equal things have equal ids.
type Tables struct {
	Stacks  *Stacks
	Names   []string
	Regions []Region
	Scopes  []Scope

	nameIDs   map[string]NameID
	regionIDs map[Region]RegionID
	scopeIDs  map[Scope]ScopeID
}

// NewTables returns tables that have only the entries with id 0.
func NewTables() Tables {
	return Tables{
		Stacks: newStacks(), Names: []string{""}, Regions: []Region{{}}, Scopes: []Scope{{}},
		nameIDs: map[string]NameID{"": 0}, regionIDs: map[Region]RegionID{{}: 0}, scopeIDs: map[Scope]ScopeID{{}: 0},
	}
}

func intern[T comparable, ID ~int32](list *[]T, ids map[T]ID, value T) ID {
	id, known := ids[value]
	if !known {
		id = ID(len(*list))
		*list = append(*list, value)
		ids[value] = id
	}
	return id
}

// InternName returns a name's id, and adds the name if it is new.
func (t *Tables) InternName(text string) NameID { return intern(&t.Names, t.nameIDs, text) }

// InternRegion returns a region's id, and adds the region if it is new.
func (t *Tables) InternRegion(region Region) RegionID { return intern(&t.Regions, t.regionIDs, region) }

// InternScope returns a scope's id, and adds the scope if it is new. It fails if that would make more scopes than limit.
func (t *Tables) InternScope(scope Scope, limit int) (ScopeID, bool) {
	if len(t.Scopes) >= limit {
		id, known := t.scopeIDs[scope]
		return id, known
	}
	return intern(&t.Scopes, t.scopeIDs, scope), true
}

// TableLists is the content of Tables as plain lists, each indexed by its id. It can be encoded, and merged into other
// tables.
type TableLists struct {
	Frames  []Frame
	Stacks  []StackEntry
	Names   []string
	Regions []Region
	Scopes  []Scope
}

// StackEntry is one stack of TableLists: either a frame on top of an earlier stack, or an earlier stack in a scope.
type StackEntry struct {
	Frame FrameID
	// Base is the caller's stack, or if Scope is set, the plain stack.
	Base  StackID
	Scope ScopeID
	Mode  Mode
}

// Lists returns the tables' content. The tables must not change afterwards.
func (t *Tables) Lists() TableLists {
	lists := TableLists{
		Frames: make([]Frame, len(t.Stacks.frames)), Stacks: make([]StackEntry, len(t.Stacks.nodes)),
		Names: t.Names, Regions: t.Regions, Scopes: t.Scopes,
	}
	for id := range lists.Frames {
		lists.Frames[id] = t.Stacks.frames[id].Frame
	}
	for id := range lists.Stacks {
		if node := &t.Stacks.nodes[id]; node.scope != 0 {
			lists.Stacks[id] = StackEntry{Base: node.plain, Scope: node.scope}
		} else {
			lists.Stacks[id] = StackEntry{Frame: node.frame, Base: node.caller, Mode: node.mode}
		}
	}
	return lists
}

// Merge adds the content of other tables, and notes their entries' new ids in a translation.
func (t *Tables) Merge(other *TableLists, into *Translation) {
	frames := make([]FrameID, len(other.Frames))
	for id := 1; id < len(frames); id++ {
		frames[id] = t.Stacks.InternFrame(other.Frames[id])
	}
	into.Stacks = make([]StackID, len(other.Stacks))
	for id := 1; id < len(other.Stacks); id++ {
		if entry := other.Stacks[id]; entry.Scope == 0 {
			into.Stacks[id] = t.Stacks.InMode(t.Stacks.Push(into.Stacks[entry.Base], frames[entry.Frame]), entry.Mode)
		}
	}
	into.Names = make([]NameID, len(other.Names))
	for id, text := range other.Names {
		into.Names[id] = t.InternName(text)
	}
	into.Regions = make([]RegionID, len(other.Regions))
	for id, region := range other.Regions {
		region.Track = into.Names[region.Track]
		region.Stack = into.Stacks[region.Stack]
		into.Regions[id] = t.InternRegion(region)
	}
	into.Scopes = make([]ScopeID, len(other.Scopes))
	for id, scope := range other.Scopes {
		scope.Outer = into.Scopes[scope.Outer]
		scope.Inner = into.Scopes[scope.Inner]
		scope.Region = into.Regions[scope.Region]
		into.Scopes[id] = intern(&t.Scopes, t.scopeIDs, scope)
	}
	for id, entry := range other.Stacks {
		if entry.Scope != 0 {
			into.Stacks[id], _ = t.Stacks.InScope(into.Stacks[entry.Base], into.Scopes[entry.Scope], math.MaxInt)
		}
	}
}

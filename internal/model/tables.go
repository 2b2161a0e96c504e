package model

// NameID is a name's place in Tables.Names. 0 is the empty name.
type NameID int32

// RegionID is a region's place in Tables.Regions. 0 is none.
type RegionID int32

// Region is an instrumented function, an annotation or a wrapped call.
type Region struct {
	Track NameID
	// Name is empty for the function at Stack.
	Name  string
	Stack StackID
}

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

func newTables() Tables {
	return Tables{
		Stacks: newStacks(), Names: []string{""}, Regions: []Region{{}}, Scopes: []Scope{{}},
		nameIDs: map[string]NameID{"": 0}, regionIDs: map[Region]RegionID{{}: 0}, scopeIDs: map[Scope]ScopeID{{}: 0},
	}
}

func intern[T comparable, ID ~int32](list *[]T, ids map[T]ID, value T) ID {
	id, known := ids[value]
	if !known {
		id, *list = ID(len(*list)), append(*list, value)
		ids[value] = id
	}
	return id
}

func (t *Tables) name(text string) NameID       { return intern(&t.Names, t.nameIDs, text) }
func (t *Tables) region(region Region) RegionID { return intern(&t.Regions, t.regionIDs, region) }

// RegionName returns a region's own name, or else its function's.
func (t *Tables) RegionName(id RegionID) string {
	region := t.Regions[id]
	if region.Name != "" || region.Stack == UnknownStack {
		return region.Name
	}
	return t.RegionFrame(id).Function
}

// merge takes in another's contents, and says what became of its ids.
func (t *Tables) merge(other *Tables, into *Translation) {
	into.stacks = t.Stacks.merge(other.Stacks)
	for _, text := range other.Names {
		into.names = append(into.names, t.name(text))
	}
	for _, region := range other.Regions {
		region.Track, region.Stack = into.NameOf(uint64(region.Track)), into.StackOf(uint64(region.Stack))
		into.regions = append(into.regions, t.region(region))
	}
	into.scopes = make([]ScopeID, len(other.Scopes))
	for id, scope := range other.Scopes {
		scope.Outer, scope.Inner, scope.Region = into.scopes[scope.Outer], into.scopes[scope.Inner], into.regions[scope.Region]
		into.scopes[id] = intern(&t.Scopes, t.scopeIDs, scope)
	}
	t.Stacks.mergeCopies(other.Stacks, into)
}

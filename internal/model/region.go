package model

import "strings"

// RegionID is a region's place in Tables.Regions. 0 is none.
type RegionID int32

// Region is an instrumented function, an annotation or a wrapped call.
type Region struct {
	// Track names the family that it nests in, such as "roctx" or one NVTX domain. It is empty for a function.
	Track NameID
	// Name is empty for the function at Stack.
	Name  string
	Stack StackID
}

const (
	// CallTrack is the track of a runtime's calls, such as MPI_Send.
	CallTrack = "calls"
	// ExtraeTrack begins the track of each of Extrae's event types, and the type's number follows.
	ExtraeTrack = "extrae:"
	// OtherNames names the region that stands for all of a track's regions beyond the limit on names.
	OtherNames = "<other names>"
)

// Form says how a region was used. Where several regions enclose some code, the one with the highest form describes it.
type Form uint8

// The forms.
const (
	Unused Form = iota
	AsMark
	AsRange
	AsCall // of a runtime, such as MPI
	AsFunction
	AsAnnotation
)

// RegionName returns a region's own name, or else its function's.
func (t *Tables) RegionName(id RegionID) string {
	region := t.Regions[id]
	if region.Name != "" || region.Stack == UnknownStack {
		return region.Name
	}
	return t.RegionFrame(id).Function
}

// RegionFrame returns a region's place in the code, if it has one. A region's stack is one address, with a frame for
// each function inlined there. That is a function's entry, so the outermost frame is meant. But Extrae's regions have
// the address of a call, and mean the innermost.
func (t *Tables) RegionFrame(id RegionID) (place Frame) {
	region := &t.Regions[id]
	for place = range t.Stacks.Frames(region.Stack) {
		if strings.HasPrefix(t.Names[region.Track], ExtraeTrack) {
			break
		}
	}
	return place
}

// RegionKey is equal for regions that share a row in reports, such as one function's at different addresses.
type RegionKey struct {
	Track NameID
	Name  string
	// Module and File tell static functions of one name apart.
	Module, File string
}

// RegionKey returns the key of a region's row.
func (t *Tables) RegionKey(id RegionID) RegionKey {
	key := RegionKey{Track: t.Regions[id].Track, Name: t.RegionName(id)}
	if t.Regions[id].Name == "" {
		place := t.RegionFrame(id)
		key.Module, key.File = place.Module, place.File
	}
	return key
}

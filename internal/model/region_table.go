package model

import (
	"fmt"
	"strings"

	"holdup/internal/format"
)

// The limits on a process's named regions. The rest of a track's share one, named OtherNames.
const (
	MaxRegionNames = 100_000
	maxNameBytes   = 16 << 20
	OtherNames     = "<other names>"
)

// CallTrack is the track of a runtime's calls that are regions.
const CallTrack = "calls"

// regionTable collects a stream's regions. A name beyond the limits costs only its id.
type regionTable struct {
	distinct     []format.Region // without their ids
	places       map[format.Region]RegionID
	ids          ids[RegionID] // one more than the place
	names, bytes int
	full         bool
}

func (t *regionTable) add(region format.Region) {
	id := region.ID
	region.ID = 0
	if t.places == nil {
		t.places = map[format.Region]RegionID{}
	}
	if _, known := t.places[region]; !known && region.Name != "" {
		if t.names++; t.names > MaxRegionNames || t.bytes > maxNameBytes {
			region.Name, region.Stack, t.full = OtherNames, 0, true
		}
		t.bytes += len(region.Name)
	}
	t.ids.set(id, intern(&t.distinct, t.places, region)+1)
}

// RegionKey is the same for the regions that share a row, such as one function's with different addresses.
type RegionKey struct {
	Track NameID
	Name  string
	// Module and File tell static functions of one name apart.
	Module, File string
}

// RegionKey says which row a region belongs to.
func (t *Tables) RegionKey(id RegionID) RegionKey {
	key := RegionKey{Track: t.Regions[id].Track, Name: t.RegionName(id)}
	if t.Regions[id].Name == "" {
		place := t.RegionFrame(id)
		key.Module, key.File = place.Module, place.File
	}
	return key
}

// RegionFrame returns a region's place in the code, if it has one. Its stack is a function's entry, where other
// code may have been inlined. But Extrae's is a call site, and there it is the inlined function that is meant.
func (t *Tables) RegionFrame(id RegionID) (place Frame) {
	for place = range t.Stacks.Frames(t.Regions[id].Stack) {
		if strings.HasPrefix(t.Names[t.Regions[id].Track], "extrae:") {
			break
		}
	}
	return place
}

func (s *Source) internRegions(t *regionTable) {
	interned := make([]RegionID, len(t.distinct)+1)
	for i, region := range t.distinct {
		interned[i+1] = s.region(Region{s.NameOf(region.Track), region.Name, s.StackOf(region.Stack)})
	}
	s.regions = t.ids
	s.regions.replace(func(place RegionID) RegionID { return interned[place] })
	if t.full {
		s.Complaints = append(s.Complaints, fmt.Sprintf("its regions have too many different names, so the later ones are all %s; keep numbers out of the names", OtherNames))
	}
}

// prepareRegions lets all regions of a row count as the first, so that one inside another is seen as recursion.
func (s *Source) prepareRegions() {
	s.Usage.Totals, s.Usage.Paths = make([]RegionTotal, len(s.Regions)), make([]Path, FirstPath)
	s.paths, s.rows = map[pathKey]PathID{}, make([]RegionID, len(s.Regions))
	firsts := make(map[RegionKey]RegionID, len(s.Regions))
	for id := RegionID(1); int(id) < len(s.Regions); id++ {
		key := s.RegionKey(id)
		if firsts[key] == 0 {
			firsts[key] = id
		}
		s.rows[id] = firsts[key]
	}
	s.callRegions = make([]RegionID, len(s.Names))
}

// rowOf translates a region's id in the stream to the one that its calls are counted under.
func (s *Source) rowOf(id uint64) RegionID {
	if row := s.rows[s.RegionOf(id)]; row != 0 {
		return row
	}
	return s.undefinedRegion()
}

// undefinedRegion stands in for those whose definitions were lost, so that the others still nest.
func (s *Source) undefinedRegion() RegionID {
	s.rows[0] = s.addRegion(Region{Name: Unknown})
	return s.rows[0]
}

func (s *Source) callRegion(name NameID) RegionID {
	if s.callRegions[name] == 0 {
		s.callRegions[name] = s.addRegion(Region{Track: s.name(CallTrack), Name: s.Names[name]})
	}
	return s.callRegions[name]
}

func (s *Source) addRegion(region Region) RegionID {
	id := s.region(region)
	s.Usage.Totals = append(s.Usage.Totals, make([]RegionTotal, len(s.Regions)-len(s.Usage.Totals))...)
	return id
}

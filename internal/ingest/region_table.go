package ingest

import (
	"fmt"

	"holdup/internal/format"
	"holdup/internal/model"
)

// regionTable collects a stream's region definitions. A program may define millions, so it keeps each distinct one once,
// and gives those beyond the limits the name model.OtherNames.
type regionTable struct {
	distinct []format.Region // without their ids
	// numbers and ids count the entries of distinct from 1.
	numbers      map[format.Region]model.RegionID
	ids          idTable[model.RegionID]
	names, bytes int
	full         bool
}

func (t *regionTable) add(region format.Region) {
	id := region.ID
	region.ID = 0
	if t.numbers == nil {
		t.numbers = map[format.Region]model.RegionID{}
	}
	if t.numbers[region] == 0 && region.Name != "" {
		t.names++
		if t.names > MaxRegionNames || t.bytes > maxNameBytes {
			region.Name, region.Stack = model.OtherNames, 0
			t.full = true
		}
		t.bytes += len(region.Name)
	}
	if t.numbers[region] == 0 {
		t.distinct = append(t.distinct, region)
		t.numbers[region] = model.RegionID(len(t.distinct))
	}
	t.ids.set(id, t.numbers[region])
}

func (r *reader) internRegions(t *regionTable) {
	interned := make([]model.RegionID, len(t.distinct)+1)
	for i, region := range t.distinct {
		interned[i+1] = r.tables.InternRegion(model.Region{Track: r.NameOf(region.Track), Name: region.Name, Stack: r.StackOf(region.Stack)})
	}
	r.regions = t.ids
	r.regions.replace(func(number model.RegionID) model.RegionID { return interned[number] })
	if t.full {
		r.Warnings = append(r.Warnings, fmt.Sprintf(
			"its regions have too many different names, so the later ones are all %s; keep numbers out of the names", model.OtherNames))
	}
}

// prepareRegions makes the empty totals. All regions with one RegionKey are counted under the first of them, so that
// one inside another is seen as recursion.
func (r *reader) prepareRegions() {
	count := len(r.tables.Regions)
	r.Usage.Regions = make([]regionTotal, count)
	r.Usage.Paths = make([]model.Path, model.FirstPath)
	r.paths = map[pathKey]model.PathID{}
	r.rows = make([]model.RegionID, count)
	r.callTraits = make([]callTraits, len(r.tables.Names))
	r.callRegions = make([]model.RegionID, len(r.tables.Names))
	firsts := make(map[model.RegionKey]model.RegionID, count)
	for id := model.RegionID(1); int(id) < count; id++ {
		key := r.tables.RegionKey(id)
		if firsts[key] == 0 {
			firsts[key] = id
		}
		r.rows[id] = firsts[key]
	}
}

// rowOf maps the probe's id of a region to the local one that its calls are counted under.
func (r *reader) rowOf(id uint64) model.RegionID {
	if row := r.rows[r.RegionOf(id)]; row != 0 {
		return row
	}
	return r.undefinedRegion()
}

// undefinedRegion returns a region that stands in for those whose definitions were lost, so that the others still nest.
func (r *reader) undefinedRegion() model.RegionID {
	r.rows[0] = r.addRegion(model.Region{Name: model.Unknown})
	return r.rows[0]
}

// callRegion returns the region of a runtime's call, such as MPI_Send.
func (r *reader) callRegion(name model.NameID, kind format.WaitKind) model.RegionID {
	if r.callRegions[name] == 0 {
		text := r.tables.Names[name]
		if kind == format.WaitGPU {
			text = gpuCallName(text)
		}
		r.callRegions[name] = r.addRegion(model.Region{Track: r.tables.InternName(model.CallTrack), Name: text})
	}
	return r.callRegions[name]
}

// addRegion adds a region that the stream did not define. That may move Usage.Regions.
func (r *reader) addRegion(region model.Region) model.RegionID {
	id := r.tables.InternRegion(region)
	if int(id) == len(r.Usage.Regions) {
		r.Usage.Regions = append(r.Usage.Regions, regionTotal{})
	}
	return id
}

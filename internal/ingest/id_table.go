package ingest

// idTable maps the probe's ids to local ones, of which 0 means none. Nearly every event looks one up, so ids that lie
// close together, as all that a probe writes do, are kept in a slice.
type idTable[ID ~int32] struct {
	first  uint64 // the probe's id for dense[0]
	count  uint64 // of the calls of set
	dense  []ID
	sparse map[uint64]ID
}

func (t *idTable[ID]) get(id uint64) ID {
	if at := id - t.first; at < uint64(len(t.dense)) && t.dense[at] != 0 {
		return t.dense[at]
	}
	if t.sparse == nil {
		return 0
	}
	return t.sparse[id]
}

// set maps an id. Ids should come roughly in order, as those far from the first are kept in the slower map.
func (t *idTable[ID]) set(id uint64, local ID) {
	const (
		roomBefore = 1 << 10 // for ids that are lower than the first
		leastWidth = 1 << 20 // that the slice may have in any case
		widthPerID = 16
	)
	t.count++
	if t.count == 1 && id > roomBefore {
		t.first = id - roomBefore
	}
	if at := id - t.first; at < leastWidth+widthPerID*t.count {
		t.dense = append(t.dense, make([]ID, max(0, int(at)+1-len(t.dense)))...)
		t.dense[at] = local
		delete(t.sparse, id)
		return
	}
	if t.sparse == nil {
		t.sparse = map[uint64]ID{}
	}
	t.sparse[id] = local
}

// replace maps each local id to another. That must leave 0 as it is.
func (t *idTable[ID]) replace(by func(ID) ID) {
	for at, local := range t.dense {
		t.dense[at] = by(local)
	}
	for id, local := range t.sparse {
		t.sparse[id] = by(local)
	}
}

package lanes

import (
	"fmt"

	"holdup/internal/events"
	"holdup/internal/model"
)

// The order of a thread's lanes. Each track of regions has a place of its own.
const (
	teamOrder = iota
	virtualOrder
	trackOrder
	rangeOrder = trackOrder + 1<<20 + iota
	sampleOrder
	counterOrder
)

// row is one thread's lanes. All but own are made when first needed, and only by the painter that has the thread.
type row struct {
	own                     *Lane
	teams, virtual, samples *Lane
	tracks                  map[events.TrackID]*Lane
	counters                map[model.NameID]*Lane
	// ranges has the lane of each range that is open, and spare those that have none.
	ranges map[uint64]*Lane
	spare  []*Lane
}

func (p *painter) newLane(parent *Lane, laneType LaneType, name string, order int) *Lane {
	return p.scene.add(Lane{Type: laneType, Name: name, Parent: parent, PID: parent.PID, TID: parent.TID, Order: order})
}

// below returns one of a thread's further lanes, and first makes it if it is nil.
func (p *painter) below(r *row, lane **Lane, name string, order int) *Lane {
	if *lane == nil {
		*lane = p.newLane(r.own, Slices, name, order)
		p.canvas.Declare(*lane, p.now)
	}
	return *lane
}

func (p *painter) trackLane(r *row, track events.TrackID) *Lane {
	lane := r.tracks[track]
	if lane == nil {
		put(&r.tracks, track, p.below(r, &lane, p.scene.player.Tracks[track], trackOrder+int(track)))
	}
	return lane
}

// rangeLane gives a range a lane that no other is open on, until freeRangeLane.
func (p *painter) rangeLane(r *row, id uint64) (lane *Lane) {
	if last := len(r.spare) - 1; last >= 0 {
		lane = r.spare[last]
		r.spare = r.spare[:last]
	} else {
		p.below(r, &lane, fmt.Sprint("ranges ", len(r.ranges)+1), rangeOrder)
	}
	put(&r.ranges, id, lane)
	return lane
}

func (r *row) freeRangeLane(id uint64) *Lane {
	lane := r.ranges[id]
	delete(r.ranges, id)
	r.spare = append(r.spare, lane)
	return lane
}

func (p *painter) counterLane(r *row, counter model.NameID) *Lane {
	lane := r.counters[counter]
	if lane == nil {
		lane = p.newLane(r.own, Levels, p.trace.Names[counter], counterOrder)
		p.canvas.Declare(lane, p.now)
		put(&r.counters, counter, lane)
	}
	return lane
}

// curveKey identifies a curve of a process. The heap's has region 0.
type curveKey struct {
	process *Lane
	region  model.RegionID
}

// curveLane returns the lane of a process's curve, which the painters of all its threads share.
func (p *painter) curveLane(r *row, region model.RegionID) *Lane {
	key := curveKey{r.own.Parent, region}
	lane := p.curves[key]
	if lane == nil {
		name := "heap bytes"
		if region != 0 {
			name = p.trace.RegionName(region)
		}
		shared, _ := p.scene.curves.LoadOrStore(key, p.newLane(key.process, Levels, name, counterOrder))
		lane = shared.(*Lane)
		p.canvas.Declare(lane, p.now)
		put(&p.curves, key, lane)
	}
	return lane
}

// put sets a key, and first makes the map if it is nil. Most of a run's thousands of threads never need one.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

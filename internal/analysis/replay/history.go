package replay

import (
	"sort"

	"holdup/internal/model"
)

// history says when a thread got to its recorded times, in each variant. It is a list of points, each of which is a
// recorded time followed by the variants' times.
//
// Nearly every edge comes from the recent past, so older points are thinned out once there are too many. An edge from among
// those gets a time in between. It can matter only if its source has fallen that far behind its target.
type history struct {
	points []model.Nanos
	// stride is the length of a point, and most the room for all.
	stride, most int
}

func newHistory(variants, mostPoints int) history {
	stride := 1 + variants
	return history{points: make([]model.Nanos, stride), stride: stride, most: stride * mostPoints}
}

// latest is the recorded time of the last point.
func (h *history) latest() model.Nanos { return h.points[len(h.points)-h.stride] }

func (h *history) add(recorded model.Nanos, lanes []lane) {
	if len(h.points) == h.most {
		h.thin()
	}
	h.points = append(h.points, recorded)
	for i := range lanes {
		h.points = append(h.points, lanes[i].now)
	}
}

// thin keeps every eighth point of the older half.
func (h *history) thin() {
	half := len(h.points) / h.stride / 2 * h.stride
	kept := h.points[:0]
	for at := 0; at < half; at += 8 * h.stride {
		kept = append(kept, h.points[at:at+h.stride]...)
	}
	h.points = append(kept, h.points[half:]...)
}

// at sets times to when the thread got to a recorded time. Past its last point, time passes as it was recorded.
func (h *history) at(recorded model.Nanos, times []model.Nanos) {
	at := len(h.points) - h.stride
	for steps := 0; at > 0 && h.points[at] > recorded; steps++ {
		if steps == 8 {
			at = h.stride * max(0, sort.Search(at/h.stride, func(i int) bool { return h.points[i*h.stride] > recorded })-1)
			break
		}
		at -= h.stride
	}
	point, since := h.points[at+1:at+h.stride], recorded-h.points[at]
	if next := at + h.stride; since > 0 && next < len(h.points) {
		part := float64(since) / float64(h.points[next]-h.points[at])
		for i, time := range point {
			times[i] = time + rounded(part*float64(h.points[next+1+i]-time))
		}
		return
	}
	for i, time := range point {
		times[i] = time + since
	}
}

// rounded is for a length that is not negative.
func rounded(length float64) model.Nanos { return model.Nanos(length + 0.5) }

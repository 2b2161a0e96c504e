package graph

import "holdup/internal/model"

// Skipper says which calls to other ranks a sparse graph leaves unlinked: the brief ones outside its linked intervals. It is
// fastest if the calls come in order, and serves one goroutine.
type Skipper struct {
	linked []model.Interval
	// gap is the time between the two linked intervals that the last call lay between.
	gap model.Interval
}

// NewSkipper returns one that skips nothing unless the graph is sparse.
func (g *Graph) NewSkipper() Skipper { return Skipper{linked: g.LinkedOnly} }

// Skips reports whether a call is left unlinked.
func (s *Skipper) Skips(call model.Interval) bool {
	if s.linked == nil || call.Length() > QuickWait {
		return false
	}
	return call.Begin > s.gap.Begin && call.End < s.gap.End || s.seek(call)
}

func (s *Skipper) seek(call model.Interval) bool {
	later := model.EndingAfter(s.linked, call.Begin-1)
	if len(later) > 0 && later[0].Begin <= call.End {
		return false
	}
	s.gap = model.Interval{Begin: -1, End: model.Always.End}
	if before := len(s.linked) - len(later); before > 0 {
		s.gap.Begin = s.linked[before-1].End
	}
	if len(later) > 0 {
		s.gap.End = later[0].Begin
	}
	return true
}

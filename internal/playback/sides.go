package playback

import (
	"holdup/internal/index"
	"holdup/internal/model"
)

// side is a transfer that a thread starts or sees end, with what the transfer itself does not say.
type side struct {
	begin   model.Nanos
	place   int // among its process's
	partner End
}

func sideTime(s *side) model.Nanos { return s.begin }

// matched is a transfer on its way into the plans of the threads that started and ended it.
type matched struct {
	*index.Side
	place int
	// positions says where it is in those plans, plus one.
	positions [2]int
}

func (m *matched) awaitsPartner() bool {
	mayPair := m.Role == model.Sends || m.Role == model.Receives && m.Closed
	return m.Partner == nil && mayPair && !m.Void && m.Process.World.Process(m.Peer) != nil
}

// addTransfers holds each back until its partner has come, because changing a stored block costs a new copy of it.
// Only one whose partner is very late is filed twice.
func (p *plans) addTransfers(ix *index.Index) {
	mostHeld := 1024 + 16*len(ix.Processes)
	held, first := make([]matched, 0, 2*mostHeld), 0
	counts, late := make([]int, len(ix.Threads)), map[*index.Side]matched{}
	for s := range index.Sides(ix) {
		count := &counts[s.Process.Threads[0].ID]
		if *count++; s.Role == model.Probes {
			continue
		}
		if other, found := late[s.Partner]; found {
			delete(late, s.Partner)
			p.file(&other)
		}
		if len(held) == cap(held) {
			held, first = append(held[:0], held[first:]...), 0
		}
		for held = append(held, matched{Side: s, place: *count - 1}); first < len(held); first++ {
			oldest := &held[first]
			awaits := oldest.awaitsPartner()
			if awaits && len(held)-first <= mostHeld {
				break
			}
			if p.file(oldest); awaits && oldest.positions != [2]int{} {
				late[oldest.Side] = *oldest
			}
			oldest.Side = nil
		}
	}
	for i := first; i < len(held); i++ {
		p.file(&held[i])
	}
}

// file stores a side, or stores it again.
func (p *plans) file(m *matched) {
	own, record := endOf(&m.Transfer, m.Process), side{m.Begin, m.place, nobody}
	if m.Begin > p.Within.End || own.Closing.End < p.Within.Begin {
		return
	}
	if m.Partner != nil {
		record.partner = endOf(&m.Partner.Transfer, m.Partner.Process)
	}
	for i, thread := range [2]model.ThreadID{own.Starter, own.Closer} {
		switch plan := p.byThread[thread]; {
		case plan == nil || i == 1 && thread == own.Starter:
		case m.positions[i] == 0:
			plan.sides.Append(record)
			m.positions[i] = plan.sides.Len()
		default:
			put(&plan.sides, m.positions[i]-1, record)
		}
	}
}

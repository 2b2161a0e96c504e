package events

import (
	"encoding/binary"
	"sync"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/store"
)

// A spooled event is the time since the one before, its kind, and its fields, all as varints. Enters and leaves, which
// most large traces consist of, have their three. Any other kind has a mask of those that are not zero.

// reel is one thread's spooled events. Each block has whole ones.
type reel struct {
	Contents
	blocks []store.Page
	rounds []Rounds
}

const (
	cutBit     = 0x80
	fieldCount = 10
)

// spooler writes a reel.
type spooler struct {
	*reel
	named
	store     *store.Store
	kinds     Kinds
	block     []byte
	blockSize int
	last      model.Nanos
	// lastRounds has the place of each communicator's last in rounds, plus one.
	lastRounds map[model.ObjectID]int
}

// write takes events in time order.
func (s *spooler) write(e *Event) {
	switch {
	case !s.kinds.Has(e.Kind):
	case e.Kind == Enter || e.Kind == Leave:
		s.writeEdge(e.Kind, e.Time, e.Region, e.Track, e.Depth, e.Cut)
	case e.Kind == Raw:
		s.raw.add(e.Raw.Kind)
		s.put(appendRaw(s.opening(Raw, e.Time, false), e.Raw))
	default:
		if s.note(e); e.Kind == CollectiveBegin {
			s.noteRound(e.Message.Group, e.Message.Tag)
		}
		out := s.opening(e.Kind, e.Time, e.Cut)
		if out = appendFields(out, e, s.last); e.Message != nil {
			out = appendMessage(out, e.Message, s.last)
		}
		s.put(out)
	}
}

func (s *spooler) noteRound(group model.ObjectID, round int32) {
	if at := s.lastRounds[group]; at > 0 && s.rounds[at-1].End == round {
		s.rounds[at-1].End++
		return
	}
	if s.lastRounds == nil {
		s.lastRounds = map[model.ObjectID]int{}
	}
	s.rounds = append(s.rounds, Rounds{group, round, round + 1})
	s.lastRounds[group] = len(s.rounds)
}

func (s *spooler) writeEdge(kind Kind, time model.Nanos, region model.RegionID, track TrackID, depth int32, cut bool) {
	s.regions.add(region)
	s.tracks.add(track)
	s.put(appendEdge(s.opening(kind, time, cut), region, track, depth))
}

func appendEdge(out []byte, region model.RegionID, track TrackID, depth int32) []byte {
	return binary.AppendUvarint(binary.AppendUvarint(binary.AppendUvarint(out, uint64(region)), uint64(track)), uint64(depth))
}

// opening returns the block with what every event starts with.
func (s *spooler) opening(kind Kind, time model.Nanos, cut bool) []byte {
	s.Counts[kind]++
	passed := max(time-s.last, 0)
	s.last += passed
	return append(binary.AppendUvarint(s.block, uint64(passed)), byte(kind)|byte(bit(cut))*cutBit)
}

func (s *spooler) put(block []byte) {
	if s.block = block; len(block) >= s.blockSize {
		s.cut()
	}
}

func (s *spooler) cut() {
	if len(s.block) > 0 {
		s.blocks, s.block = append(s.blocks, s.store.Put(s.block)), s.block[:0]
	}
}

// rest stores all so far, and keeps no memory for more.
func (s *spooler) rest() {
	s.cut()
	s.moveTo(&s.Contents)
	if s.block != nil {
		spareBlocks.Put(new(s.block))
	}
	s.block = nil
}

// spareBlocks lets a thread fill the block of one that has ended, and not grow its own.
var spareBlocks = sync.Pool{New: func() any { return new([]byte) }}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

func appendFields(out []byte, e *Event, time model.Nanos) []byte {
	var until uint64
	if e.Until != 0 {
		until = uint64(max(e.Until-time, 0)) + 1
	}
	small := uint64(e.Wait) | uint64(e.Why)<<8 | uint64(e.Reason)<<16 | bit(e.Master)<<24
	fields := [fieldCount]uint64{until, small, uint64(e.Stack), uint64(e.Name), uint64(e.Object), uint64(e.Peer<<1 ^ e.Peer>>31), e.Value, uint64(e.Region), uint64(e.Track), e.Given}
	at, mask := len(out), uint16(0)
	out = append(out, 0, 0)
	for i, field := range &fields {
		if field != 0 {
			out, mask = binary.AppendUvarint(out, field), mask|1<<i
		}
	}
	binary.LittleEndian.PutUint16(out[at:], mask)
	return out
}

func appendMessage(out []byte, m *Message, time model.Nanos) []byte {
	small := bit(m.Blocking) | bit(m.Void)<<1 | bit(m.Whole)<<2 | uint64(m.Shape)<<3
	for _, field := range [...]uint64{m.Request, uint64(m.Bytes), uint64(m.Group), uint64(m.Peer + 1), uint64(uint32(m.Tag)), small} {
		out = binary.AppendUvarint(out, field)
	}
	return appendEnd(appendEnd(out, &m.From, time), &m.To, time)
}

func appendEnd(out []byte, end *End, time model.Nanos) []byte {
	if out = binary.AppendUvarint(out, uint64(end.Starter+1)); end.Starter == NoThread {
		return out
	}
	for _, field := range [...]model.Nanos{model.Nanos(end.Closer - end.Starter), end.Begin - time, end.Closing.Begin - end.Begin, end.Closing.End - end.Closing.Begin} {
		out = binary.AppendVarint(out, int64(field))
	}
	return out
}

func appendRaw(out []byte, e *format.Event) []byte {
	out = append(out, byte(e.Kind))
	args := spec.Events[e.Kind].Args
	for i := range args {
		if args[i].Type.Blob() {
			out = append(binary.AppendUvarint(out, uint64(len(e.Blobs[i]))), e.Blobs[i]...)
		} else {
			out = binary.AppendUvarint(out, e.Numbers[i])
		}
	}
	return out
}

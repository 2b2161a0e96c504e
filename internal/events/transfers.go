package events

import (
	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/store"
)

// transferFeed plays the transfers that a thread starts or sees end, each with the partner that the graph has for it.
type transferFeed struct {
	*recorder
	transfers store.Cursor[model.Transfer]
	partners  store.Cursor[model.Partner]
	// own is the thread's place in its process, as transfers have it.
	own int32
	// The next transfer is at place, and begins at begin, or never.
	place int
	begin model.Nanos
}

// followTransfers adds the feed, or returns nil if the thread cannot have any transfers.
func (r *recorder) followTransfers() *transferFeed {
	if r.kinds&messageKinds == 0 || !r.thread.Kinds.Has(spec.Message) {
		return nil
	}
	p, g := r.thread.Process, r.player.graph
	f := &transferFeed{recorder: r, transfers: g.Transfers(p), partners: g.Partners(p), own: int32(r.thread.ID - p.Threads[0].ID)}
	f.seek()
	r.feeds = append(r.feeds, f)
	return f
}

// seek goes on to the next transfer of the thread that touches the selected time.
func (f *transferFeed) seek() {
	within := f.player.Within
	for ; f.place < f.transfers.Len(); f.place++ {
		x := f.transfers.At(f.place)
		if x.Begin > within.End {
			break
		}
		isOwn, end := x.Thread == f.own, x.Begin
		if x.Closed {
			isOwn, end = isOwn || x.Closer == f.own, x.Closing.End
		}
		if isOwn && x.Role != model.Probes && end >= within.Begin {
			f.begin = x.Begin
			return
		}
	}
	f.begin = never
}

func (f *transferFeed) due() model.Nanos { return max(f.begin, f.window.Begin) }

func (f *transferFeed) play() {
	f.takeTransfer(f.place, f.transfers.At(f.place), f.partners.At(f.place))
	f.place++
	f.seek()
}

func partnerEnd(partner *model.Partner) End {
	switch {
	case !partner.Found:
		return nobody
	case !partner.Closed:
		return End{partner.Begin, model.Interval{Begin: partner.Begin, End: partner.Begin}, partner.Starter, partner.Starter}
	}
	return End{partner.Begin, partner.Closing, partner.Starter, partner.Closer}
}

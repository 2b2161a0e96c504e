package message

import (
	"cmp"
	"slices"

	"holdup/internal/graph"
	"holdup/internal/model"
	"holdup/internal/store"
)

// mostQueued is how many of its peers' endpoints a rank reads ahead in search of a partner that may not exist.
const mostQueued = 4096

// Found is told that the transfer at a place among a rank's belongs with one of a peer. A send is found once for each
// probe that saw it, and then for its receive.
type Found func(place int, own, other *model.Transfer, peer *model.Process)

// matcher pairs one rank's endpoints with those of its peers. The k-th send of a channel belongs to its k-th receive,
// whatever the clocks say. Both ranks come to the same pairs, each by itself.
type matcher struct {
	*Traffic
	process *model.Process
	found   Found
	feeds   map[feedKey]*feed
	// recent spares most lookups the map.
	recent [32]*feed
	// queued counts the peers' endpoints in all channels.
	queued int
}

type feedKey struct {
	peer int32
	// sends says that the rank's own endpoints are the sends.
	sends bool
}

// feed is the endpoints of one peer that may belong with the rank's sends to it, or else with its receives from it.
type feed struct {
	feedKey
	process  *model.Process // nil if the peer left no trace
	table    store.Cursor[model.Transfer]
	next     int
	channels map[channelKey]*channel
}

type channelKey struct {
	communicator model.ObjectID
	tag          int32
}

func channelOf(x *model.Transfer) channelKey { return channelKey{x.Communicator, x.Tag} }

// channel has the endpoints that wait for a partner, among messages that cannot overtake each other.
type channel struct{ own, others []endpoint }

type endpoint struct {
	model.Transfer
	place int
}

// EachMessage finds the partners of those of a rank's transfers that wanted accepts. It offers every transfer, in order.
func (t *Traffic) EachMessage(p *model.Process, wanted func(*model.Transfer) bool, found Found) {
	m := &matcher{Traffic: t, process: p, found: found, feeds: map[feedKey]*feed{}}
	var feeds []*feed
	transfers := graph.TransfersOf(p, &t.routes[p].All, t.store)
	for place := range transfers.Len() {
		own := transfers.At(place)
		if !wanted(own) || !hasPartner(own) || t.communicator(own.Communicator) == nil {
			continue
		}
		f, isNew := m.feedFor(feedKey{own.Peer, own.Role == model.Sends})
		if isNew {
			feeds = append(feeds, f)
		}
		if f.process != nil {
			m.match(f, place, own)
		}
	}
	for _, f := range feeds {
		m.finish(f)
	}
}

func (m *matcher) feedFor(key feedKey) (f *feed, isNew bool) {
	recent := &m.recent[2*int(key.peer)%len(m.recent)]
	if key.sends {
		recent = &m.recent[2*int(key.peer)%len(m.recent)+1]
	}
	if *recent != nil && (*recent).feedKey == key {
		return *recent, false
	}
	if f = m.feeds[key]; f == nil {
		f, isNew = &feed{feedKey: key, process: m.process.World.Process(key.peer)}, true
		if f.process != nil {
			table := m.routes[f.process].ByPeer[routeOf(int32(m.process.Rank), !key.sends)]
			f.table = graph.TransfersOf(f.process, &table, m.store)
		}
		m.feeds[key] = f
	}
	*recent = f
	return f, isNew
}

// peek returns the feed's next endpoint, or nil. Its table also has those for other ranks of the same bucket.
func (m *matcher) peek(f *feed) *model.Transfer {
	for ; f.next < f.table.Len(); f.next++ {
		if other := f.table.At(f.next); int(other.Peer) == m.process.Rank && m.communicator(other.Communicator) != nil {
			return other
		}
	}
	return nil
}

func (m *matcher) match(f *feed, place int, own *model.Transfer) {
	other := m.peek(f)
	// Most messages are received in the order in which they were sent.
	if len(f.channels) == 0 && other != nil && channelOf(other) == channelOf(own) && own.Role != model.Probes && other.Role != model.Probes {
		if dropsSend, dropsReceive := m.judge(f, own, other); !dropsSend && !dropsReceive {
			m.found(place, own, other, f.process)
			f.next++
			return
		}
	}

	c := f.channel(own)
	c.own = append(c.own, endpoint{*own, place})
	m.settle(f, channelOf(own), c)
	for ; len(c.own) > 0 && other != nil; other = m.peek(f) {
		if m.queued >= mostQueued && other.Begin > own.Closing.End {
			return
		}
		m.take(f, other)
	}
}

func (f *feed) channel(x *model.Transfer) *channel {
	if f.channels == nil {
		f.channels = map[channelKey]*channel{}
	}
	c := f.channels[channelOf(x)]
	if c == nil {
		c = &channel{}
		f.channels[channelOf(x)] = c
	}
	return c
}

// take moves the feed's next endpoint to its channel.
func (m *matcher) take(f *feed, other *model.Transfer) {
	c := f.channel(other)
	c.others = append(c.others, endpoint{Transfer: *other})
	f.next++
	m.queued++
	m.settle(f, channelOf(other), c)
}

// settle pairs what a channel has on both sides. A probe finds a send and leaves it to the receive that follows.
func (m *matcher) settle(f *feed, key channelKey, c *channel) {
	for len(c.own) > 0 && len(c.others) > 0 {
		own, other := &c.own[0], &c.others[0]
		dropsSend, dropsReceive := m.judge(f, &own.Transfer, &other.Transfer)
		if !dropsSend && !dropsReceive {
			m.found(own.place, &own.Transfer, &other.Transfer, f.process)
			dropsSend, dropsReceive = own.Role != model.Probes && other.Role != model.Probes, true
		}
		if f.sends && dropsSend || !f.sends && dropsReceive {
			c.own = c.own[1:]
		}
		if f.sends && dropsReceive || !f.sends && dropsSend {
			c.others = c.others[1:]
			m.queued--
		}
	}
	if len(c.own)+len(c.others) == 0 {
		delete(f.channels, key)
	}
}

// judge says which of two endpoints seems to have had its partner while that was not recorded. If neither, they are a pair.
func (m *matcher) judge(f *feed, own, other *model.Transfer) (dropsSend, dropsReceive bool) {
	if !m.Gapped {
		return false, false
	}
	send, sender := own, m.process
	receive, receiver := other, f.process
	if !f.sends {
		send, receive = receive, send
		sender, receiver = receiver, sender
	}
	// Just after the sender's gap, a receive that seems a little early is far more likely to be of a send in the gap
	// than of a noisy clock. Pairing it would shift all later messages, if those come faster than the noise.
	early := send.Begin - receive.Closing.End
	if early > m.tolerance || early > m.tolerance-clockNoise && followsGap(sender.Threads[send.Thread], send.Begin) {
		return false, true
	}
	gaps := receiver.Threads[receive.Thread].Gaps
	at, _ := slices.BinarySearchFunc(gaps, send.Begin, func(gap model.Interval, time model.Nanos) int { return cmp.Compare(gap.End, time) })
	return at < len(gaps) && gaps[at].Begin < receive.Begin, false
}

// followsGap reports whether a time is in one of a thread's gaps, or so soon after it that a receiver which had lost
// its core may only now catch up.
func followsGap(thread *model.Thread, time model.Nanos) bool {
	const soon = 50 * model.Millisecond
	gaps := model.EndingAfter(thread.Gaps, time-soon)
	return len(gaps) > 0 && gaps[0].Begin <= time
}

// finish reads the rest of a feed for the endpoints whose partners lie far ahead.
func (m *matcher) finish(f *feed) {
	for key, c := range f.channels {
		if len(c.own) == 0 {
			delete(f.channels, key)
		}
	}
	for other := m.peek(f); other != nil && len(f.channels) > 0; other = m.peek(f) {
		c := f.channels[channelOf(other)]
		if c == nil {
			f.next++
			continue
		}
		if m.take(f, other); len(c.own) == 0 {
			delete(f.channels, channelOf(other))
		}
	}
}

// Match returns the partner of each of a rank's transfers. The trace must be settled.
func (t *Traffic) Match(p *model.Process, skipper graph.Skipper) store.Table[model.Partner] {
	partners := store.NewBuilder[model.Partner](t.store, graph.PartnerLayout)
	if p.World == nil {
		for range t.routes[p].All.Len() {
			partners.Append(model.Partner{})
		}
		return partners.Finish()
	}
	t.EachMessage(p, func(own *model.Transfer) bool {
		if own.Closed && skipper.Skips(own.Closing) {
			*partners.Next() = model.Partner{}
		} else {
			partners.Append(model.Partner{Begin: own.Begin, Closing: own.Closing})
		}
		return true
	}, func(place int, own, other *model.Transfer, peer *model.Process) {
		if own.Closed && skipper.Skips(own.Closing) {
			return
		}
		partner := partners.Edit(place)
		waited := other.Closed && other.Closing.Begin < own.Begin && (own.Role == model.Sends || own.Begin < other.Closing.End)
		partner.Waited = partner.Waited || waited && own.Role != model.Probes
		if other.Role != model.Probes {
			partner.Begin, partner.Stack, partner.Starter = other.Begin, other.Stack, peer.Threads[other.Thread].ID
			partner.Closing, partner.ClosingStack, partner.Closer = other.Closing, other.ClosingStack, peer.Threads[other.Closer].ID
			partner.Found, partner.Closed = true, other.Closed
		}
	})
	return partners.Finish()
}

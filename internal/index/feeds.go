package index

import "holdup/internal/model"

// feeds hands out all ranks' transfers in the order of their begins. With thousands of ranks, each turn misses the
// processor's caches. So another goroutine merges them, and it reads several of a rank's at a time.
type feeds struct {
	batches chan []*Side
	stop    chan struct{}
	batch   []*Side
}

type feed struct {
	// ahead is what is left of room.
	ahead   []model.Transfer
	process *model.Process
	series  *Series[model.Transfer]
	next    int
	room    [16]model.Transfer
}

// newFeeds leaves out the messages between processes of one clock, if told so. Clocks must not change until close.
func newFeeds(processes []*model.Process, acrossClocks bool) *feeds {
	var agenda Agenda[*feed]
	for _, p := range processes {
		if p.World == nil {
			continue
		}
		if f := (&feed{process: p, series: transfersOf(p)}); f.fill(acrossClocks) {
			agenda.Add(f.ahead[0].Begin, 0, f)
		}
	}
	batches, stop := make(chan []*Side, 8), make(chan struct{})
	go func() {
		defer close(batches)
		for agenda.Len() > 0 {
			select {
			case batches <- merge(&agenda, acrossClocks):
			case <-stop:
				return
			}
		}
	}()
	return &feeds{batches: batches, stop: stop}
}

func merge(agenda *Agenda[*feed], acrossClocks bool) []*Side {
	batch := make([]*Side, 0, 1024)
	for agenda.Len() > 0 && len(batch) < cap(batch) {
		_, f := agenda.First()
		batch = append(batch, &Side{Transfer: f.ahead[0], Process: f.process})
		if f.ahead = f.ahead[1:]; len(f.ahead) > 0 || f.fill(acrossClocks) {
			agenda.Postpone(f.ahead[0].Begin, 0)
		} else {
			agenda.Drop()
		}
	}
	return batch
}

// fill reports whether the feed had more transfers.
func (f *feed) fill(acrossClocks bool) bool {
	p := f.process
	for f.ahead = f.room[:0]; f.next < f.series.Len() && len(f.ahead) < len(f.room); f.next++ {
		transfer := f.series.at(f.next)
		if acrossClocks && transfer.Role != model.Collective {
			if peer := p.World.Process(transfer.Peer); peer == nil || peer.Translation.Clock == p.Translation.Clock {
				continue
			}
		}
		f.ahead = append(f.ahead, *transfer)
		p.Translation.Transfer(&f.ahead[len(f.ahead)-1])
	}
	if f.next == f.series.Len() {
		f.series.Forget()
	}
	return len(f.ahead) > 0
}

// peek returns the next transfer, or nil at the end.
func (f *feeds) peek() *Side {
	if len(f.batch) == 0 && f.batches != nil {
		if f.batch = <-f.batches; f.batch == nil {
			f.batches = nil
		}
	}
	if len(f.batch) == 0 {
		return nil
	}
	return f.batch[0]
}

// take follows a peek.
func (f *feeds) take() (side *Side) {
	side, f.batch = f.batch[0], f.batch[1:]
	return side
}

// close returns once no series is read any more.
func (f *feeds) close() {
	for close(f.stop); f.peek() != nil; {
		f.batch = nil
	}
}

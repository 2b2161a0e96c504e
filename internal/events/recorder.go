package events

import (
	"math"

	"holdup/internal/ingest"
	"holdup/internal/model"
	"holdup/internal/progress"
)

const never = model.Nanos(math.MaxInt64)

// feed has events that are known beforehand, and only wait for their time.
type feed interface {
	due() model.Nanos
	play()
}

// recorder makes one thread's events. The model tells it of those in the stream, and before each it lets the feeds
// play all that is earlier. What is known from end to end, such as a wait, is cut to the window at once. What is not,
// such as a region, is kept in open, and is shown and hidden at the edges of the window and of gaps.
type recorder struct {
	spooler
	player   *Player
	thread   *model.Thread
	wantsRaw *ingest.KindFilter
	masters  *masters
	// window is the part of the thread's life that is selected.
	window       model.Interval
	begun, ended bool
	shown        bool
	// functions are the open ones, and open has all else.
	functions []model.RegionID
	open      []opened

	waits    waits
	later    later
	openings *transferFeed
	feeds    []feed
	// quiet is the time up to which nothing is due.
	quiet    model.Nanos
	readings map[model.NameID]uint64
	message  Message
	progress *progress.Part
}

func (p *Player) newRecorder(thread *model.Thread, plans *plans, raw *ingest.KindFilter, streamSize int64) *recorder {
	// All threads may have a block in memory at once.
	const allBlocks, least, most = 24 << 20, 1 << 10, 64 << 10
	r := &recorder{player: p, thread: thread, wantsRaw: raw, window: p.Within.Within(thread.Interval), quiet: -1}
	r.spooler = spooler{reel: p.reels[thread.ID], store: p.store, kinds: p.options.Kinds, blockSize: min(max(allBlocks/len(p.Threads), least), most)}
	r.block = *spareBlocks.Get().(*[]byte)
	r.waits, r.later = waits{recorder: r, timeline: p.graph.Timeline(thread)}, later{recorder: r}
	r.waits.load()
	r.feeds = []feed{&r.later, &r.waits}
	r.addFeeds(plans.take(thread), plans.store)
	r.progress = p.options.Bar.Part(streamSize/int64(len(thread.Process.Threads)), int64(thread.Length()))
	return r
}

// reach plays all that is due before a time.
func (r *recorder) reach(now model.Nanos) {
	if now > r.quiet {
		r.catchUp(now)
	}
}

func (r *recorder) catchUp(now model.Nanos) {
	r.showProgress(now)
	if now < r.window.Begin {
		return
	}
	if !r.begun {
		r.begin()
	}
	if !r.ended {
		r.quiet = min(r.playFeeds(min(now, r.window.End+1)), r.window.End)
	}
	if now > r.window.End {
		r.end()
	}
}

func (r *recorder) showProgress(now model.Nanos) {
	r.progress.Reach(int64(min(now, r.thread.End) - r.thread.Begin))
}

// playFeeds returns when the next is due. At one time, feeds go by their order.
func (r *recorder) playFeeds(before model.Nanos) model.Nanos {
	for {
		first, due := r.feeds[0], never
		for _, f := range r.feeds {
			if own := f.due(); own < due {
				first, due = f, own
			}
		}
		if due >= before {
			return due
		}
		first.play()
	}
}

func (r *recorder) begin() {
	r.begun = true
	r.write(&Event{Kind: ThreadBegin, Time: r.window.Begin, Until: r.waits.nextBegin(), Cut: r.window.Begin > r.thread.Begin})
	if !r.waits.startsInGap() {
		r.show(r.window.Begin)
	}
}

func (r *recorder) end() {
	if r.ended {
		return
	}
	r.waits.endPart()
	r.hide(r.window.End)
	r.write(&Event{Kind: ThreadEnd, Time: r.window.End, Cut: r.window.End < r.thread.End || !r.thread.Finished && !r.thread.Process.Exited})
	for r.later.due() != never {
		r.later.play()
	}
	r.ended, r.quiet, r.feeds = true, never, nil
}

// End implements ingest.Watcher.
func (r *recorder) End() {
	r.catchUp(never)
	r.rest()
	r.waits.timeline, r.openings = nil, nil
}

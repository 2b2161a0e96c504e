package wait

import (
	"slices"
	"sort"

	"holdup/internal/model"
)

const (
	// mostRecent bounds the releases kept for waits that are still open. The one that ends a wait is near its end.
	mostRecent = 1024
	// LongestWakeUp is how long a woken thread is believed to need to get a CPU.
	LongestWakeUp = 20 * model.Millisecond
)

// Recent keeps an object's releases for as long as some open wait will look at them.
type Recent struct {
	watchers int
	releases []KeptRelease
	// LastStack is where the object was last released from.
	LastStack model.StackID
}

// KeptRelease is a release with a count of the waits that it has ended.
type KeptRelease struct {
	Release
	Woken int32
}

// UsedUp reports whether it has ended all the waits that it can.
func (r *KeptRelease) UsedUp() bool { return r.Wakes != 0 && r.Woken >= r.Wakes }

// Watch says that a wait begins.
func (o *Recent) Watch() { o.watchers++ }

// Unwatch says that one is over.
func (o *Recent) Unwatch() {
	o.watchers--
	if o.watchers == 0 {
		o.releases = o.releases[:0]
	}
}

// IsWatched reports whether a wait is open.
func (o *Recent) IsWatched() bool { return o.watchers > 0 }

// Add takes the next release.
func (o *Recent) Add(r *Release) {
	o.LastStack = r.Stack
	if o.watchers == 0 {
		return
	}
	if len(o.releases) == mostRecent {
		o.releases = slices.Delete(o.releases, 0, mostRecent/2)
	}
	o.releases = append(o.releases, KeptRelease{Release: *r})
}

// Since returns the releases from a time on.
func (o *Recent) Since(time model.Nanos) []KeptRelease {
	const few = 4 // Most waits see no more.
	for at := len(o.releases); at > max(0, len(o.releases)-few); at-- {
		if o.releases[at-1].Time < time {
			return o.releases[at:]
		}
	}
	at := sort.Search(len(o.releases), func(i int) bool { return o.releases[i].Time >= time })
	return o.releases[at:]
}

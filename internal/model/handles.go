package model

import (
	"cmp"
	"slices"
	"sort"
)

// Handles finds a process's threads by their pthread handles. Since libc reuses handles, each has a list of threads,
// in the order of their creation.
type Handles map[ObjectID][]*Thread

// HandlesOf lists a process's threads by their handles.
func HandlesOf(p *Process) Handles {
	handles := Handles{}
	for _, thread := range p.Threads {
		handles[thread.Handle] = append(handles[thread.Handle], thread)
	}
	delete(handles, 0)
	for _, threads := range handles {
		slices.SortStableFunc(threads, func(a, b *Thread) int { return cmp.Compare(a.Created, b.Created) })
	}
	return handles
}

// At returns the thread that had a handle at a time, or nil.
func (h Handles) At(handle ObjectID, time Nanos) *Thread {
	threads := h[handle]
	if len(threads) == 0 {
		return nil
	}
	later := sort.Search(len(threads), func(i int) bool { return threads[i].Created > time })
	return threads[max(0, later-1)]
}

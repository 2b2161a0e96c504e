package symbol

import (
	"cmp"
	"slices"
	"sort"

	"holdup/internal/format"
)

// Layout is a process image's timestamped map of modules.
type Layout struct {
	modules []*placed
	// ranges are in the order of their starts. They are nil until they are needed.
	ranges []addressRange
}

type placed struct {
	format.Module
	ticks uint64
}

func byTime(a, b *placed) int { return cmp.Or(cmp.Compare(a.ticks, b.ticks), cmp.Compare(a.ID, b.ID)) }

// addressRange has the modules that were loaded at the very same addresses, by time.
type addressRange struct {
	start, end uint64
	// reach is the highest end of it and of those before it.
	reach   uint64
	modules []*placed
}

// Add takes a module event.
func (l *Layout) Add(event *format.Event) {
	l.modules, l.ranges = append(l.modules, &placed{event.Module(), event.Ticks}), nil
}

func (l *Layout) findRanges() {
	slices.SortFunc(l.modules, func(a, b *placed) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End), byTime(a, b))
	})
	var reach uint64
	for _, module := range l.modules {
		if last := len(l.ranges) - 1; last >= 0 && l.ranges[last].start == module.Start && l.ranges[last].end == module.End {
			l.ranges[last].modules = append(l.ranges[last].modules, module)
			continue
		}
		reach = max(reach, module.End)
		l.ranges = append(l.ranges, addressRange{module.Start, module.End, reach, []*placed{module}})
	}
}

// Find returns the module that held an address at a time, or else the first that did later, or nil. After dlclose,
// another may take its place. Of those that were defined at once, the one with the highest id wins.
func (l *Layout) Find(address, ticks uint64) *format.Module {
	if l.ranges == nil {
		l.findRanges()
	}
	var latest, first *placed
	for i := sort.Search(len(l.ranges), func(i int) bool { return l.ranges[i].start > address }) - 1; i >= 0 && l.ranges[i].reach > address; i-- {
		modules := l.ranges[i].modules
		switch loaded := sort.Search(len(modules), func(i int) bool { return modules[i].ticks > ticks }); {
		case l.ranges[i].end <= address:
		case loaded > 0 && (latest == nil || byTime(modules[loaded-1], latest) > 0):
			latest = modules[loaded-1]
		case loaded == 0 && (first == nil || byTime(modules[0], first) < 0):
			first = modules[0]
		}
	}
	if found := cmp.Or(latest, first); found != nil {
		return &found.Module
	}
	return nil
}

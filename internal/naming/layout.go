// Package naming gives names to the addresses in a stream.
package naming

import (
	"cmp"
	"slices"

	"holdup/internal/format"
)

// Layout is a process image's timestamped map of modules.
type Layout struct {
	modules []placed
	sorted  bool
}

type placed struct {
	format.Module
	ticks uint64
}

// Add takes a module event.
func (l *Layout) Add(event *format.Event) {
	l.modules, l.sorted = append(l.modules, placed{event.Module(), event.Ticks}), false
}

// Find returns the module that held an address at a time, or nil. After dlclose, another may take its place.
// Of those that were defined at once, the one with the highest id wins.
func (l *Layout) Find(address, ticks uint64) *format.Module {
	if !l.sorted {
		slices.SortFunc(l.modules, func(a, b placed) int { return cmp.Or(cmp.Compare(a.ticks, b.ticks), cmp.Compare(a.ID, b.ID)) })
		l.sorted = true
	}
	var found *format.Module
	for i := range l.modules {
		module := &l.modules[i]
		if module.ticks > ticks && found != nil {
			break
		}
		if module.Start <= address && address < module.End {
			found = &module.Module
		}
	}
	return found
}

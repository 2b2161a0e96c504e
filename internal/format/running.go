package format

import "holdup/internal/format/spec"

// running has the last value in a chunk of each of spec.RunningArgs.
type running [len(spec.RunningArgs)]uint64

// runningArg is an event's argument that is stored as a difference, and its place in a running.
type runningArg struct{ arg, place int }

var runningArgs = func() (byKind [256][]runningArg) {
	for code, event := range spec.Events {
		for i, arg := range event.Args {
			if place := event.RunningPlace(arg); place >= 0 {
				byKind[code] = append(byKind[code], runningArg{i, place})
			}
		}
	}
	return byKind
}()

// restore turns the differences in an event that has just been read into values.
func (r *running) restore(event *Event) {
	for _, at := range runningArgs[event.Kind] {
		r[at.place] += uint64(DecodeSigned(event.Numbers[at.arg]))
		event.Numbers[at.arg] = r[at.place]
	}
}

// shorten returns an event's numbers as they are stored.
func (r *running) shorten(event *Event) [spec.MaxArgs]uint64 {
	numbers := event.Numbers
	for _, at := range runningArgs[event.Kind] {
		numbers[at.arg] = encodeSigned(int64(numbers[at.arg] - r[at.place]))
		r[at.place] = event.Numbers[at.arg]
	}
	return numbers
}

package export

import (
	"fmt"
	"slices"
	"strings"

	"holdup/internal/events"
	"holdup/internal/format"
	"holdup/internal/human"
	"holdup/internal/model"
)

// Arguments are the recorded events that hold a wrapped call's arguments.
var Arguments = []format.Kind{
	format.KindArgument, format.KindArgumentUnsigned, format.KindArgumentReal, format.KindArgumentAddress, format.KindArgumentText,
}

// detailNames says what a user loses with each kind of recorded event that a format leaves out.
var detailNames = map[format.Kind]string{
	format.KindIO:         "single I/O calls",
	format.KindAllocate:   "the stacks of allocations",
	format.KindCallers:    "the callers of typed events",
	format.KindAttributes: "the categories, colours and payloads of annotations",
}

// OmitDetails calls Omit for those of some kinds of recorded event that a player has. They must have been asked for in Play.
func (j *Job) OmitDetails(player *events.Player, kinds ...format.Kind) {
	for _, kind := range kinds {
		switch {
		case !slices.Contains(player.RawKinds, kind):
		case slices.Contains(Arguments, kind):
			j.Omit("the arguments of wrapped calls")
		default:
			j.Omit(detailNames[kind])
		}
	}
}

// Omit notes something of this trace that the format cannot hold, as a plural noun such as "samples".
func (j *Job) Omit(what string) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if !slices.Contains(j.omitted, what) {
		j.omitted = append(j.omitted, what)
	}
}

// Warn adds a warning that is a whole sentence.
func (j *Job) Warn(warning string) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.ownWarnings = append(j.ownWarnings, warning)
}

func (j *Job) warnings() (warnings []string) {
	if j.Index != nil {
		warnings = slices.Concat(j.Index.Warnings, j.sizeLimitWarnings(), j.ownWarnings)
	}
	slices.Sort(j.omitted)
	if len(j.omitted) > 0 {
		warnings = append(warnings, fmt.Sprintf("%s cannot hold these, so they are left out: %s", j.format, strings.Join(j.omitted, "; ")))
	}
	return warnings
}

// sizeLimitWarnings says which parts of the selection are missing because of --max-size.
func (j *Job) sizeLimitWarnings() (warnings []string) {
	var cut model.Nanos
	var starved []model.Interval
	for i, thread := range j.Threads {
		if p := thread.Process; i == 0 || j.Threads[i-1].Process != p {
			cut = max(cut, p.Recording.Cut)
			starved = append(starved, p.Recording.Starved...)
		}
	}
	if cut > j.Within.Begin {
		warnings = append(warnings, fmt.Sprintf("the events of the first %s did not fit in --max-size, so the export has none of that time", human.Seconds(cut.Seconds())))
	}
	if length := model.Covered(model.Union(starved), j.Within); length > 0 {
		warnings = append(warnings, fmt.Sprintf("%s were not recorded, because the trace was full; raise --max-size", human.Seconds(length.Seconds())))
	}
	return warnings
}

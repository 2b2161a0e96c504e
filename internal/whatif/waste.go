package whatif

import (
	"fmt"
	"strings"

	"holdup/internal/analysis/replay"
	"holdup/internal/analysis/waste"
	"holdup/internal/model"
)

// remove takes away wasted CPU time: all of a KIND, or with KIND=FUNCTION what the report charges to one function.
func (q *question) remove(text string) error {
	name, function, hasFunction := strings.Cut(text, "=")
	kind, known := waste.KindNamed(strings.TrimSpace(name))
	if !known {
		return fmt.Errorf("%q is no kind of wasted CPU time: write %s, as in page-faults or page-faults=solve", name, listed(waste.KindNames(), "or"))
	}
	table, owners := waste.Find(q.ix), names{}
	ofKind := replay.RemovingWaste(table, func(w *waste.Waste) bool { return w.Kind == kind })
	for _, place := range q.recording.Places {
		if share := ofKind(place.Place); share > 0 {
			owners[q.ix.Stacks.Function(table.Of(place.Stack).Owner).Name] += model.Nanos(share * float64(place.Time))
		}
	}
	change := Change{Kind: "remove", Name: kind.String()}
	if hasFunction {
		var err error
		if function, err = owners.find(function, "function with "+kind.String()); err != nil {
			return err
		}
		change.Name += "=" + function
	}
	for _, place := range q.recording.Places {
		w, share := table.Of(place.Stack), ofKind(place.Place)
		if share == 0 || hasFunction && q.ix.Stacks.Function(w.Owner).Name != function {
			continue
		}
		q.shorten(place.Place, share)
		change.Seconds += share * place.Time.Seconds()
		change.Samples += place.Samples
		// A lock that costs nothing to take is also not waited for. One that is seldom contended is left as it is.
		if w.Lock != 0 && share > 0.5 {
			q.locks[w.Lock] = true
		}
	}
	q.note(change)
	return nil
}

// removeContention takes away the CPU time of the locks that nobody is to wait for.
func (q *question) removeContention() {
	ofLocks := replay.RemovingWaste(waste.Find(q.ix), func(w *waste.Waste) bool { return q.locks[w.Lock] })
	for _, place := range q.recording.Places {
		if share := ofLocks(place.Place); share > 0 {
			q.shorten(place.Place, share)
		}
	}
}

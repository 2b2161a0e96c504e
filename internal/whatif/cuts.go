package whatif

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"holdup/internal/analysis/regions"
	"holdup/internal/analysis/replay"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
)

// fewSamples is how many give a share to about a sixth of itself.
const fewSamples = 30

// namesAround yields the commands, functions, modules and regions that a place's time is spent in. A hand-off is the cost of
// a runtime's call, which no faster caller makes shorter.
func (p *Predictor) namesAround(place replay.Place) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range p.commandsAround(place.Stack) {
			if !place.HandOff && !yield(name) {
				return
			}
		}
		for _, stack := range []model.StackID{place.Stack, place.Region} {
			for frame := range p.ix.Stacks.Frames(stack) {
				if !place.HandOff && (!yield(frame.Function) || !yield(frame.Module)) {
					return
				}
				if frame.Module == model.DeviceModule {
					break // The frames below only launched the operation, and a faster host does not shorten that.
				}
			}
			for region, form := range p.ix.RegionsIn(p.ix.Stacks.Scope(stack)) {
				if (!place.HandOff || form == model.AsCall) && !yield(p.ix.RegionName(region)) {
					return
				}
			}
		}
	}
}

func regionForms(trace *model.Trace) map[string]model.Form {
	forms := map[string]model.Form{}
	for _, row := range regions.Analyze(context.Background(), trace, model.Always, false).Rows {
		forms[row.Name] = max(forms[row.Name], row.Form)
	}
	return forms
}

// codeNames are those that a cut can name. A region may have no sample.
func (p *Predictor) codeNames() names {
	known := names{}
	for _, place := range p.recording.Places[1:] {
		for name := range p.namesAround(place.Place) {
			known[name] += 0
		}
		// A runtime's idle threads would else lead the names that are offered.
		if !place.HandOff && place.Kind.Rule() != spec.Idle {
			known[p.ix.Stacks.Function(place.Stack).Name] += place.Time
		}
	}
	for name, form := range p.regionForms {
		if form >= model.AsCall {
			known[name] += 0
		}
	}
	delete(known, "")
	return known
}

func (q *question) cut(cut Cut) error {
	known := q.codeNames()
	if !known.has(cut.Name) && q.regionForms[cut.Name] != model.Unused {
		return fmt.Errorf("%q is a mark or a range, so it is not known which code ran in it: cut a function, or a region that one thread begins and ends", cut.Name)
	}
	name, err := known.find(cut.Name, "sampled function or region")
	if err != nil {
		if found, causeErr := q.cutCause(cut); found {
			return causeErr
		}
		return err
	}
	return q.cutPlaces(name, cut.Percent, func(place replay.Place) bool {
		for around := range q.namesAround(place) {
			if around == name {
				return true
			}
		}
		return false
	})
}

// cutPlaces shortens the chosen places, as one change with a name.
func (q *question) cutPlaces(name string, percent float64, chosen func(replay.Place) bool) error {
	change, sampled := Change{Kind: "cut", Name: name, Percent: percent}, 0.0
	if slices.ContainsFunc(q.changes, func(other Change) bool { return other.Name == name }) {
		return fmt.Errorf("%q is cut twice: give it one percentage", name)
	}
	for _, place := range q.recording.Places[1:] {
		if !chosen(place.Place) {
			continue
		}
		q.shorten(place.Place, percent/100)
		change.Seconds, change.Samples = change.Seconds+place.Time.Seconds(), change.Samples+place.Samples
		if place.Kind == format.WaitWork && !q.ix.Stacks.OnDevice(place.Stack) {
			sampled += place.Time.Seconds()
		}
	}
	if q.changes = append(q.changes, change); change.Samples < fewSamples && sampled >= change.Seconds/2 {
		q.unsampled = append(q.unsampled, change)
	}
	return nil
}

func (q *question) idealNetwork() error {
	if len(q.ix.Worlds) == 0 {
		return errors.New("--ideal-network is for MPI jobs, and this run had no ranks")
	}
	change := Change{Kind: "ideal-network"}
	for _, place := range q.recording.Places {
		if place.IsTransfer() {
			q.shorten(place.Place, 1)
			change.Seconds += place.Time.Seconds()
		}
	}
	q.changes = append(q.changes, change)
	return nil
}

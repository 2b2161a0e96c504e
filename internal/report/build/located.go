package build

import (
	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/profile"
	"holdup/internal/index"
	"holdup/internal/model"
)

// TargetsIn returns the causes of a part of the run, with the largest loss first, and all that the part lost. They have the
// names, places and kinds that its report would give them, but no notes or fixes. So it takes only one sweep.
func TargetsIn(ix *index.Index, cores float64, within model.Interval) (targets []Target, lost float64) {
	b := newBuilder(ix, Options{Cores: cores}, within)
	b.blameWindows(nil)
	b.findRequests()
	b.findCauses()
	b.cpu = profile.Analyze(ix, b.chosen, within)
	helpers := b.findHelpers()
	for _, cause := range b.causes {
		targets = append(targets, Target{Cause: b.namedCause(b.groupOf(cause), helpers), b: b, cause: cause})
	}
	return targets, b.blamed.Lost
}

// Charges returns what it takes to find the cause on the timeline.
func (t *Target) Charges() blame.Target {
	kinds := map[blame.Kind]bool{}
	for _, place := range t.cause.Losses {
		kinds[t.b.blamed.Charges[place].Kind] = true
	}
	return blame.Target{HasKind: func(kind blame.Kind) bool { return kinds[kind] }, Covers: t.cause.Covers}
}

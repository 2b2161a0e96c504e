package build

import (
	"maps"
	"slices"

	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/causes"
	"holdup/internal/analysis/replay"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/report"
)

// Target is a cause with what it stands for in the trace, for questions that name a cause. The targets of one call
// serve one goroutine at a time.
type Target struct {
	report.Cause

	b     *builder
	cause *causes.Cause
	fixes []fix
}

// Targets returns the causes of a whole run, without savings, and the largest loss first.
func Targets(ix *index.Index) ([]Target, error) {
	b := newBuilder(ix, Options{NoSavings: true, noPath: true}, model.Interval{End: ix.Length})
	if err := b.analyze(); err != nil {
		return nil, err
	}
	var targets []Target
	for i, row := range b.causeRows() {
		target := Target{Cause: row, b: b, cause: b.causes[i]}
		for _, g := range b.gainsOf(target.cause, nil) {
			if g.own >= row.Lost/10 {
				target.fixes = append(target.fixes, g.fix)
			}
		}
		targets = append(targets, target)
	}
	return targets, nil
}

// Covers reports whether a stack is of the code that the cause's name describes. For a helper, that is only its calls
// from the caller in that name.
func (t *Target) Covers(stack model.StackID) bool {
	if t.Caller == "" || !t.cause.Covers(stack) {
		return t.cause.Covers(stack)
	}
	for frame := range t.b.ix.Stacks.Frames(stack) {
		if frame.Function == t.Caller {
			return true
		}
	}
	return false
}

// Takes reports whether time that is charged to a stack, for a kind of loss, belongs to the cause.
func (t *Target) Takes(stack model.StackID, kind blame.Kind) bool {
	return report.KindOf(kind.String()).Family == report.KindOf(t.Kind).Family && t.cause.Covers(stack)
}

// Locks returns the locks that the cause holds while others wait.
func (t *Target) Locks(recording *replay.Recording) (locks []model.ObjectID) {
	for _, f := range t.fixes {
		if f.remedy != unlock {
			continue
		}
		for id, isUnlocked := range t.b.scenarioOf(f, recording).Unlocked {
			if isUnlocked && recording.Locks[id] != nil {
				locks = append(locks, id)
			}
		}
	}
	slices.Sort(locks)
	return slices.Compact(locks)
}

// Turns returns what a server's requests wait on, if the cause makes them take turns at a lock of the server's own making.
func (t *Target) Turns() map[model.ObjectID]bool {
	objects := map[model.ObjectID]bool{}
	for _, f := range t.fixes {
		if f.remedy == dropTurns {
			maps.Copy(objects, t.b.scenarioOf(f, nil).Unawaited)
		}
	}
	return objects
}

// Delays reports whether the cause makes threads or ranks late for a synchronisation point.
func (t *Target) Delays(point replay.SyncPoint) bool {
	return slices.ContainsFunc(t.fixes, func(f fix) bool { return f.remedy == balance && t.b.balances(f, point) })
}

package build

import (
	"cmp"
	"slices"

	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/replay"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/report"
)

// savingRows is how many rows at most get a replay each.
const savingRows = 6

// addSavings replays the run for its leading rows, and for POP's ideal network.
func (b *builder) addSavings(r *report.Report, ahead *extraction) {
	rows := r.Blame[:min(savingRows, len(r.Blame))]
	if small := slices.IndexFunc(rows, func(row report.Blame) bool { return row.Lost <= max(r.Lost/100, (r.CoreSeconds-r.Idle)/200) }); small >= 0 {
		rows = rows[:small]
	}
	hasRanks := r.Efficiency != nil && r.Efficiency.MPI != nil
	stuck := len(r.Deadlocks) > 0 || len(r.Hung) > 0 || r.MPI != nil && len(r.MPI.Unfinished) > 0
	if r.Running || stuck || len(rows) == 0 && !hasRanks {
		return
	}
	recording := ahead.wait()
	saved := map[fix]float64{}
	for i, row := range rows {
		if row.Function != model.Unknown {
			rows[i].Saving = new(b.saving(recording, &row, r.Cores, saved))
		}
	}
	if hasRanks {
		ideal := recording.Length(replay.Scenario{Cut: replay.Removing(replay.Place.IsTransfer)})
		communication := r.Efficiency.MPI.Communication
		transfer := min(1, max(communication, 1e-9, 1-(b.ix.Length-ideal).Seconds()/r.MPI.Seconds))
		r.Efficiency.Transfer, r.Efficiency.Serialisation = &transfer, new(communication/transfer)
	}
}

// remedy is what is done about a loss.
type remedy uint8

const (
	spreadWork remedy = iota // move the code's work to the idle cores
	unlock
	balance
	dropHandOffs
	dropBlocking
)

// fix is a remedy with what it applies to. Several rows may share one, unless it spreads work.
type fix struct {
	remedy remedy
	object model.ObjectID
	// waiter stands for all locks that were waited for there, or for a collective.
	waiter   model.StackID
	region   model.Frame
	function model.Function
	blocked  format.WaitKind
}

func (b *builder) fixOf(charge *blame.Charge) fix {
	detail, kind, function := charge.Detail, format.WaitKind(charge.Kind), b.ix.Stacks.Function(charge.Stack)
	switch {
	case charge.Kind >= blame.Idle:
	case kind.Rule() == spec.Lock && detail.Objects > 1:
		return fix{remedy: unlock, object: detail.Object, waiter: detail.Waiter}
	case kind.Rule() == spec.Lock:
		return fix{remedy: unlock, object: detail.Object}
	case detail.WakeUp:
	case kind == format.WaitBarrier && detail.Region != model.UnknownStack:
		return fix{remedy: balance, region: b.ix.Stacks.Site(detail.Region)}
	case kind == format.WaitBarrier:
		return fix{remedy: balance, object: detail.Object}
	case kind == format.WaitCollective, kind == format.WaitFinalize:
		return fix{remedy: balance, waiter: detail.Waiter}
	}
	switch {
	case detail.WakeUp, kind == format.WaitTransfer:
		return fix{remedy: dropHandOffs, function: function}
	case detail.Blocked != format.WaitWork:
		return fix{remedy: dropBlocking, function: function, blocked: detail.Blocked}
	}
	return fix{remedy: spreadWork, function: function}
}

func (b *builder) balances(f fix, m replay.Meeting) bool {
	site := b.ix.Stacks.Site
	return f.object != 0 && m.Object == f.object || f.waiter != model.UnknownStack && site(m.Site) == site(f.waiter) ||
		m.Region != model.UnknownStack && site(m.Region) == f.region
}

func (b *builder) scenarioOf(f fix, recording *replay.Recording) replay.Scenario {
	switch f.remedy {
	case unlock:
		locks := map[model.ObjectID]bool{f.object: true}
		for id, lock := range recording.Locks {
			locks[id] = locks[id] || f.waiter != model.UnknownStack && lock.UsedAt(f.waiter)
		}
		return replay.Scenario{Unlocked: locks}
	case balance:
		return replay.Scenario{Balanced: func(m replay.Meeting) bool { return b.balances(f, m) }}
	}
	return replay.Scenario{Cut: replay.Removing(func(place replay.Place) bool {
		if b.ix.Stacks.Function(place.Stack) != f.function {
			return false
		}
		if f.remedy == dropHandOffs {
			return place.HandOff && place.Kind.Rule() != spec.Lock
		}
		return !place.HandOff && place.Kind == f.blocked
	})}
}

// sharers is how many take on the work that a balance moves, at the least.
func (b *builder) sharers(f fix, recording *replay.Recording, cores float64) float64 {
	for _, m := range recording.Meetings {
		if m.Party > 1 && b.balances(f, m.Meeting) {
			cores = min(cores, float64(m.Party))
		}
	}
	return cores
}

// saving goes by the fix for most of a row's loss. Rows with one fix share its saving as they do the loss.
func (b *builder) saving(recording *replay.Recording, row *report.Blame, cores float64, saved map[fix]float64) float64 {
	function := model.Function{Name: row.Function, Module: row.Module}
	var fixes tally[fix]
	own, all := map[fix]float64{}, map[fix]float64{}
	for i := range b.blamed.Charges {
		charge := &b.blamed.Charges[i]
		f := b.fixOf(charge)
		if all[f] += charge.Lost; charge.Kind.String() == row.Kind && b.ix.Stacks.Function(charge.Stack) == function {
			fixes.add(f, charge.Weight())
			own[f] += charge.Lost
		}
	}
	f := fixes.best
	if _, known := saved[f]; !known {
		saved[f] = max(0, b.ix.Length-recording.Length(b.scenarioOf(f, recording))).Seconds()
	}
	if f.remedy == spreadWork {
		// The work is still to be done, on the idle cores.
		return min(saved[f], row.Lost/cores)
	}
	saving := saved[f] * own[f] / cmp.Or(all[f], 1)
	if f.remedy == balance {
		// Even work may also end waits on the way to the meeting, whose rows have that saving already.
		return min(saving, own[f]/b.sharers(f, recording, cores))
	}
	return saving
}

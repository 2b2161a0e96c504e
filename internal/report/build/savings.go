package build

import (
	"cmp"
	"slices"

	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/capacity"
	"holdup/internal/analysis/causes"
	"holdup/internal/analysis/deadlock"
	"holdup/internal/analysis/ranks"
	"holdup/internal/analysis/replay"
	"holdup/internal/analysis/waste"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
	"holdup/internal/progress"
	"holdup/internal/report"
)

// savingRows is how many rows at most get a replay each.
const savingRows = 6

// savings is what replays have found.
type savings struct {
	// byRow has the seconds that fixing each leading row would save.
	byRow   map[blame.Row]float64
	byCause map[*causes.Cause]float64
	// byIdleFunction has the same for the functions that kept a device idle.
	byIdleFunction map[model.Function]float64
	// idealNetwork is the run's length without transfers, if it had ranks.
	idealNetwork *model.Nanos
}

func (b *builder) cores() (cores float64) {
	for _, host := range b.hosts {
		cores += host.Cores
	}
	return cores
}

// rowsToFix returns the leading rows that are worth a replay, and what each row has lost.
func (b *builder) rowsToFix() (rows []blame.Row, lost map[blame.Row]float64) {
	lost = b.blamed.LostByRow(b.ix.Stacks)
	least := b.leastLoss()
	rows = blame.Leading(lost)
	return slices.DeleteFunc(rows[:min(savingRows, len(rows))], func(row blame.Row) bool {
		return lost[row] <= least || model.IsNotTheProgram(row.Name) || row.Name == model.Unknown
	}), lost
}

// prepareReplays returns nil if there is nothing to replay.
func (b *builder) prepareReplays(bar *progress.Part) *replay.Recording {
	world := ranks.Largest(b.ix.Trace)
	idlers, _ := b.idleFunctions()
	if rows, _ := b.rowsToFix(); len(rows)+len(b.causes)+len(idlers) == 0 && world == nil || !b.ranToItsEnd(world) {
		return nil
	}
	return replay.Prepare(b.ix, capacity.Analyze(b.ix, 0), b.windows, bar)
}

// replayFixes replays the run for its leading rows, and for POP's ideal network.
func (b *builder) replayFixes(recording *replay.Recording) (s savings) {
	rows, lost := b.rowsToFix()
	hasRanks := len(b.ix.Worlds) > 0
	// All scenarios go into one call, so that they can share a traversal.
	var gains []*gain
	var fixes []fix
	var scenarios []replay.Scenario
	plan := func(f fix) {
		if !slices.Contains(fixes, f) {
			fixes, scenarios = append(fixes, f), append(scenarios, b.scenarioOf(f, recording))
		}
	}
	for _, row := range rows {
		g := b.gainOf(row)
		gains = append(gains, g)
		plan(g.fix)
	}
	causeGains := b.causeGains()
	for _, g := range causeGains {
		plan(g.fix)
	}
	if hasRanks {
		scenarios = append(scenarios, replay.Scenario{Cut: replay.Removing(replay.Place.IsTransfer)})
	}
	lengths := recording.Lengths(scenarios...)
	savedBy := func(f fix) float64 { return max(0, recording.Length()-lengths[slices.Index(fixes, f)]).Seconds() }
	s.byRow, s.byCause = map[blame.Row]float64{}, map[*causes.Cause]float64{}
	for i, g := range gains {
		s.byRow[rows[i]] = b.saving(recording, lost[rows[i]], g, savedBy(g.fix), b.cores())
	}
	for _, g := range causeGains {
		s.byCause[g.cause] += b.saving(recording, g.share*b.replayedShare(recording, g.cause), g.gain, savedBy(g.fix), b.cores())
	}
	if hasRanks {
		s.idealNetwork = &lengths[len(fixes)]
	}
	return s
}

// ranToItsEnd is false of a run that is still going on or was stuck, whose length no fix can be measured against.
func (b *builder) ranToItsEnd(world *model.World) bool {
	stuck := deadlock.Analyze(b.ix)
	return len(stuck.Cycles)+len(stuck.Hung) == 0 && (world == nil || ranks.AllFinished(world)) &&
		!slices.ContainsFunc(b.ix.Processes, func(p *model.Process) bool { return p.Recording.Alive != 0 })
}

func (b *builder) addSavings(r *report.Report) {
	for i := range r.Blame {
		row := &r.Blame[i]
		if saving, known := b.savings.byRow[blame.Row{Function: model.Function{Name: row.Function, Module: row.Module}, Kind: row.Kind}]; known {
			row.Saving = &saving
		}
	}
	if ideal := b.savings.idealNetwork; ideal != nil && r.Efficiency != nil && r.Efficiency.MPI != nil {
		communication := r.Efficiency.MPI.Communication
		transfer := min(1, max(communication, 1e-9, 1-(b.ix.Length-*ideal).Seconds()/r.MPI.Seconds))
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
	dropWaste
	dropTurns // at a lock that a server makes itself
)

// fix is a remedy with what it applies to. Several rows may share one, unless it spreads work.
type fix struct {
	remedy remedy
	object model.ObjectID
	// waiter stands for all locks that were waited for there, or for a collective.
	waiter   model.StackID
	region   model.Frame
	function model.Function
	// cause takes the place of function, if the fix is for all code of a cause.
	cause   *causes.Cause
	blocked format.WaitKind
	waste   waste.Kind
	// turnsIn is the function in which a server's requests wait for their turns.
	turnsIn model.Function
}

func (b *builder) fixOf(charge *blame.Charge) fix {
	detail, kind, function := charge.Detail, format.WaitKind(charge.Kind), b.ix.Stacks.Function(charge.Stack)
	switch wasted, isWaste := charge.Kind.Waste(); {
	case isWaste && detail.Object == 0:
		return fix{remedy: dropWaste, function: function, waste: wasted}
	case isWaste:
		return fix{remedy: unlock, object: detail.Object}
	case charge.Kind >= blame.Idle:
	case b.takesTurns(charge):
		return fix{remedy: dropTurns, turnsIn: b.ix.Stacks.Function(detail.Waiter)}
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

func (b *builder) balances(f fix, m replay.SyncPoint) bool {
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
		return replay.Scenario{Unlocked: locks, Cut: replay.RemovingWaste(b.blamed.Waste, func(w *waste.Waste) bool { return w.Lock != 0 && locks[w.Lock] })}
	case dropWaste:
		return replay.Scenario{Cut: replay.RemovingWaste(b.blamed.Waste, func(w *waste.Waste) bool { return w.Kind == f.waste && b.covers(f, w.Owner) })}
	case dropTurns:
		return replay.Scenario{Unawaited: b.requests.load.TurnObjects(f.turnsIn)}
	case balance:
		return replay.Scenario{Balanced: func(m replay.SyncPoint) bool { return b.balances(f, m) }}
	}
	return replay.Scenario{Cut: replay.Removing(func(place replay.Place) bool {
		if !b.covers(f, place.Stack) {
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
	for _, m := range recording.SyncPoints {
		if m.Party > 1 && b.balances(f, m.SyncPoint) {
			cores = min(cores, float64(m.Party))
		}
	}
	return cores
}

// gain is the fix for most of a row's loss, with the lost seconds that it mends: the row's own, and those of all rows.
type gain struct {
	fix      fix
	own, all float64
}

func (b *builder) gainOf(row blame.Row) *gain {
	var fixes tally[fix]
	own, all := map[fix]float64{}, map[fix]float64{}
	for i := range b.blamed.Charges {
		charge := &b.blamed.Charges[i]
		f := b.fixOf(charge)
		all[f] += charge.Lost
		if charge.Kind.String() == row.Kind && b.ix.Stacks.Function(charge.Stack) == row.Function {
			fixes.add(f, charge.Weight())
			own[f] += charge.Lost
		}
	}
	return &gain{fixes.best, own[fixes.best], all[fixes.best]}
}

// saving returns a row's part of the seconds that its fix has saved in a replay. Rows with one fix share that as they do the loss.
func (b *builder) saving(recording *replay.Recording, lost float64, g *gain, saved, cores float64) float64 {
	if g.fix.remedy == spreadWork {
		// The work is still to be done, on the idle cores.
		return min(saved, lost/cores, b.roomToSpread(recording))
	}
	saving := saved * g.own / cmp.Or(g.all, 1)
	if g.fix.remedy == balance {
		// Even work may also end waits on the way to the synchronisation point, whose rows have that saving already.
		return min(saving, g.own/b.sharers(g.fix, recording, cores))
	}
	return saving
}

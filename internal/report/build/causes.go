package build

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/causes"
	"holdup/internal/analysis/regions"
	"holdup/internal/format"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/symbol"
)

// partsOfCause is how many of a cause's blame rows are listed.
const partsOfCause = 5

// leastLoss is the lost time that is too small to list: beside all that was lost, or beside all the work.
func (b *builder) leastLoss() float64 {
	return report.LeastLoss(b.blamed.Lost, b.cores()*b.counted.Length().Seconds()-b.blamed.Unrecorded-b.blamed.Idle)
}

// findCauses groups the charges. A cause's Losses are then places in the list of charges.
func (b *builder) findCauses() {
	charges := b.blamed.Charges
	b.losses = make([]causes.Loss, len(charges))
	var family causes.Family
	probe := b.ix.Stacks.Find(model.Probe)
	for i := range charges {
		charge := &charges[i]
		if i == 0 || charge.Detail != charges[i-1].Detail || charge.Kind != charges[i-1].Kind {
			family = b.familyOf(charge)
		}
		b.losses[i] = causes.Loss{Stack: charge.Stack, Lost: charge.Lost, Family: family}
		if b.ix.Stacks.Plain(charge.Stack) == probe && probe != model.UnknownStack {
			b.losses[i].Lost = 0 // holdup's own cost is stated apart.
		}
	}
	b.joinHeldCalls()
	b.causes = causes.Find(b.ix.Trace, b.losses, b.leastLoss())
}

// joinHeldCalls gives a lock that is held across a blocked call the core that the holder leaves idle too. Otherwise that
// call would be a second cause, whose fix seems to save more.
func (b *builder) joinHeldCalls() {
	type call struct {
		held, own float64
		family    causes.Family
	}
	calls := map[model.StackID]*call{}
	for i := range b.blamed.Charges {
		if charge := &b.blamed.Charges[i]; charge.Detail.Blocked != format.WaitWork {
			if calls[charge.Stack] == nil {
				calls[charge.Stack] = &call{}
			}
			if c := calls[charge.Stack]; heldAcross(charge) != "" {
				c.held, c.family = c.held+charge.Lost, b.losses[i].Family
			} else {
				c.own += charge.Lost
			}
		}
	}
	for i := range b.blamed.Charges {
		if charge := &b.blamed.Charges[i]; charge.Detail.Blocked != format.WaitWork && heldAcross(charge) == "" {
			if c := calls[charge.Stack]; c.held > c.own/4 {
				b.losses[i].Family = c.family
			}
		}
	}
}

// heldFamily starts the name of the family of each lock that is held across a wait.
const heldFamily = "held "

// isTypical reports whether a charge of a cause says what the cause is about. In a lock that is held across a wait, those
// are the charges for the lock.
func isTypical(cause *causes.Cause, charge *blame.Charge) bool {
	return !strings.HasPrefix(cause.Family().Name, heldFamily) || heldAcross(charge) != ""
}

func (b *builder) familyOf(charge *blame.Charge) causes.Family {
	if heldAcross(charge) != "" {
		return causes.Family{Name: heldFamily + b.ix.Objects[charge.Detail.Object].SourceName()}
	}
	if b.takesTurns(charge) {
		return causes.Family{Name: "turns in " + b.ix.Stacks.Function(charge.Detail.Waiter).Name, Whole: true}
	}
	family := report.KindOf(charge.Kind.String()).Family
	return causes.Family{Name: string(family), ByCommand: family == report.Awaited || charge.Kind == blame.OffCPU}
}

// heldAcross says what the holder of a lock was itself waiting for: a kind of blocked call, "gpu" or "thread". It is "" if
// the charge is not for a lock, or if the holder was working.
func heldAcross(charge *blame.Charge) string {
	switch detail := charge.Detail; {
	case report.KindOf(charge.Kind.String()).Family != report.Locked:
		return ""
	case detail.Blocked != format.WaitWork:
		return detail.Blocked.String()
	case detail.OnDevice:
		return report.AGPU
	case detail.Signalled:
		return report.AnotherThread
	}
	return ""
}

// causeGroup sums up the charges of one cause.
type causeGroup struct {
	*causes.Cause
	// main has the charges of its main kind.
	main    blameGroup
	kind    blame.Kind
	command tally[model.CommandID]
	// place is the line of its own function, and callers has each function above that with its nearest line.
	place   tally[report.Code]
	callers map[model.Function]*caller
	parts   map[blame.Row]float64
	scopes  regions.Shares
	// ways divides its loss by what went on, and story has the details of the largest part.
	ways  tally[way]
	story *blame.Charge
}

// way is what went on in some lost time: whether the code ran, was blocked, or had released its waiters already.
type way struct {
	blocked format.WaitKind
	wakeUp  bool
}

func wayOf(charge *blame.Charge) way { return way{charge.Detail.Blocked, charge.Detail.WakeUp} }

// caller is a function on the way to a cause. Its distance is in frames, summed over the lost time.
type caller struct {
	place    tally[report.Code]
	distance float64
}

func (b *builder) groupOf(cause *causes.Cause) *causeGroup {
	g := &causeGroup{Cause: cause, callers: map[model.Function]*caller{}, parts: map[blame.Row]float64{}, scopes: regions.Shares{}}
	stacks := b.ix.Stacks
	var kinds tally[blame.Kind]
	var frames []model.FrameID
	for _, place := range cause.Losses {
		charge := &b.blamed.Charges[place]
		if isTypical(cause, charge) {
			kinds.add(charge.Kind, charge.Lost)
		}
		g.command.add(stacks.Command(charge.Stack), charge.Lost)
		g.parts[blame.Row{Function: stacks.Function(charge.Stack), Kind: charge.Kind.String()}] += charge.Lost
		g.scopes[stacks.Scope(charge.Stack)] += charge.Lost
		if cause.IsFunction() {
			frames = stacks.Callers(charge.Stack, frames[:0])
			g.addFrames(stacks, frames, charge.Lost)
		}
	}
	g.kind = kinds.best
	if kinds.total == 0 {
		g.kind = b.blamed.Charges[cause.Losses[0]].Kind
	}
	g.main.scopes = regions.Shares{}
	for _, place := range cause.Losses {
		if charge := &b.blamed.Charges[place]; charge.Kind == g.kind {
			b.addCharge(&g.main, charge)
			g.ways.add(wayOf(charge), charge.Lost)
		}
	}
	for _, place := range cause.Losses {
		charge := &b.blamed.Charges[place]
		if charge.Kind == g.kind && wayOf(charge) == g.ways.best &&
			(g.story == nil || g.main.detail.weights[charge.Detail] > g.main.detail.weights[g.story.Detail]) {
			g.story = charge
		}
	}
	return g
}

// addFrames notes the line of the cause's function in a stack, and the functions that called it.
func (g *causeGroup) addFrames(stacks *model.Stacks, frames []model.FrameID, lost float64) {
	functionOf := func(id model.FrameID) model.Function {
		frame := stacks.Frame(id)
		return model.Function{Name: frame.Function, Module: frame.Module}
	}
	const farthest = 12
	outermost := slices.IndexFunc(frames, func(id model.FrameID) bool { return functionOf(id) == g.Function })
	if outermost < 0 {
		return // A cause that is kept whole has a few losses elsewhere.
	}
	innermost := len(frames) - 1
	for functionOf(frames[innermost]) != g.Function {
		innermost--
	}
	g.place.add(codeOf(stacks.Frame(frames[innermost])), lost)
	var seen []model.Function
	for distance := 1; distance <= min(outermost, farthest); distance++ {
		id := frames[outermost-distance]
		function := functionOf(id)
		if slices.Contains(seen, function) {
			continue
		}
		seen = append(seen, function)
		if g.callers[function] == nil {
			g.callers[function] = &caller{}
		}
		g.callers[function].place.add(codeOf(stacks.Frame(id)), lost)
		g.callers[function].distance += float64(distance) * lost
	}
}

// nearestCaller returns the nearest function, of those that accept takes, through which two thirds of the loss came.
func (g *causeGroup) nearestCaller(accept func(report.Code) bool) (nearest report.Code) {
	least := 0.0
	for _, c := range g.callers {
		if c.place.total < g.Lost*2/3 || !accept(c.place.best) {
			continue
		}
		distance := c.distance / c.place.total
		if distance > 1.5 && (c.place.best.Function == "main" || c.place.best.Function == "<module>") {
			continue // Nearly everything is called from there in the end.
		}
		if least == 0 || cmp.Or(cmp.Compare(distance, least), byName(c.place.best, nearest)) < 0 {
			nearest, least = c.place.best, distance
		}
	}
	return nearest
}

// causeRows describes the causes, in their order.
func (b *builder) causeRows() []report.Cause {
	rows := []report.Cause{}
	helpers := b.findHelpers()
	for _, cause := range b.causes {
		g := b.groupOf(cause)
		row := b.namedCause(g, helpers)
		row.Wait = b.waitOf(cause)
		if region := b.instrumented.Enclosing(g.scopes); region != nil {
			row.Region = region.Name
		}
		if saving, known := b.savings.byCause[cause]; known {
			row.Saving = &saving
		}
		row.Note, row.Advice = b.tell(g, &row)
		if g.story.Detail == g.main.detail.best {
			row.Figures.LastArrivals = b.lastArrivals(g.kind, &g.main)
		}
		rows = append(rows, row)
	}
	return rows
}

// namedCause fills in what a cause is called, and where it is.
func (b *builder) namedCause(g *causeGroup, helpers map[model.Function]bool) report.Cause {
	row := report.Cause{
		Code: g.place.best, Kind: g.kind.String(), Lost: g.Lost, Rows: g.leadingParts(),
		HeldAcross: heldAcross(g.story), Object: b.ix.Objects[g.story.Detail.Object].SourceName(),
	}
	if g.IsFunction() {
		row.Code = g.main.python.withNative(row.Code)
		row.Command = b.commandLine(g.command.majority())
	} else {
		row.Command = b.commandLine(g.Command)
	}
	if helpers[g.Function] || symbol.Unnamed(g.Function.Name) {
		row.Caller = g.nearestCaller(func(c report.Code) bool { return !symbol.Unnamed(c.Function) }).Function
	}
	row.Name = b.nameOfCause(g.Step, &row)
	return row
}

// waitOf is the waiting that a cause has caused. That includes charges which idled no core, and so are not among its losses.
func (b *builder) waitOf(cause *causes.Cause) (wait float64) {
	for i := range b.blamed.Charges {
		charge := &b.blamed.Charges[i]
		if charge.Wait > 0 && charge.Kind != blame.Idle && b.losses[i].Family == cause.Family() && (cause.Family().Whole || cause.Covers(charge.Stack)) {
			wait += charge.Wait
		}
	}
	return wait
}

func (g *causeGroup) leadingParts() (parts []report.CausePart) {
	for _, row := range blame.Leading(g.parts)[:min(partsOfCause, len(g.parts))] {
		parts = append(parts, report.CausePart{Function: row.Name, Module: row.Module, Kind: row.Kind, Lost: g.parts[row]})
	}
	return parts
}

// findHelpers returns those of the causes' functions that the run called from several others.
func (b *builder) findHelpers() map[model.Function]bool {
	stacks := b.ix.Stacks
	helpers, firstCallers := map[model.Function]bool{}, map[string]model.Function{}
	for _, cause := range b.causes {
		if cause.IsFunction() && cause.Function.Name != symbol.PythonImport {
			firstCallers[cause.Function.Name] = model.Function{}
		}
	}
	if len(firstCallers) == 0 {
		return nil
	}
	used := map[model.StackID]bool{}
	for stack := range maps.Keys(b.cpu) {
		used[stacks.Plain(stack)] = true
	}
	for i := range b.blamed.Charges {
		used[stacks.Plain(b.blamed.Charges[i].Stack)] = true
	}
	var frames []model.FrameID
	for stack := range used {
		frames = stacks.Callers(stack, frames[:0])
		for i := 1; i < len(frames); i++ {
			callee := stacks.Frame(frames[i])
			first, wanted := firstCallers[callee.Function]
			if !wanted {
				continue
			}
			frame := stacks.Frame(frames[i-1])
			switch from := (model.Function{Name: frame.Function, Module: frame.Module}); {
			case from.Name == callee.Function:
			case first.Name == "":
				firstCallers[callee.Function] = from
			case first != from:
				helpers[model.Function{Name: callee.Function, Module: callee.Module}] = true
			}
		}
	}
	return helpers
}

// commandLine is a command as it was typed, or the program's name if it stands for many.
func (b *builder) commandLine(id model.CommandID) string {
	if id == 0 {
		return ""
	}
	return cmp.Or(b.ix.Commands[id].Line, b.ix.Commands[id].Program)
}

func (b *builder) nameOfCause(step causes.Step, row *report.Cause) string {
	if !step.IsFunction() {
		return b.nameOfStep(step)
	}
	return row.FunctionName()
}

func (b *builder) nameOfStep(step causes.Step) string {
	switch {
	case step.IsFunction():
		return step.Function.Name
	case step.Command != 0:
		return report.ShortCommand(b.ix.Commands[step.Command].Line)
	}
	return step.Program
}

package build

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"holdup/internal/analysis/blame"
	"holdup/internal/analysis/causes"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/human"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/symbol"
)

var phaseSentences = map[blame.Phase]string{
	blame.BeforeThreads: "That was before the first thread started.",
	blame.AfterThreads:  "That was after the last thread had ended.",
}

// tell says what happened in a cause, and what usually fixes that. It starts from the words for the cause's kind.
func (b *builder) tell(g *causeGroup, row *report.Cause) (note, advice string) {
	words, detail := report.KindOf(row.Kind), g.story.Detail
	var facts []string
	switch {
	case row.Function == model.Unknown && words.Family != report.Family(row.Kind):
		words = report.WithoutCode(words)
	case row.Function == model.Preempted:
		words = report.Preempted
	case row.Function == model.Startup:
		words = report.StartingUp
	case g.main.contendsInLibc() && g.kind == blame.Contention:
		words = report.InLibcLock(cmp.Or(namedCallee(&g.main), "libc"))
	case row.HeldAcross != "":
		words = report.HeldAcross(words, row.HeldAcross)
		facts = []string{b.callSentence(g), b.waitersSentence(g)}
	case b.takesTurns(g.story):
		words = report.TakingTurns
		facts = []string{b.turnsSentence(detail.Waiter)}
	case row.Kind == format.WaitTransfer.String():
		facts = []string{b.transferSentence(g)}
	case words.Family == report.Awaited || words.Family == report.Locked || row.Kind == format.WaitGIL.String():
		if words = b.adapt(words, g, row); words.Family == report.Locked && !detail.WakeUp && b.savesNothing(row) {
			words.Advice = report.BusyHolderAdvice
		}
		facts = []string{b.callSentence(g), b.waitersSentence(g)}
		if g.kind == blame.Serial && !detail.Waited && g.IsFunction() {
			facts = append(facts, phaseSentences[detail.Phase])
		}
	case g.kind == blame.OffCPU:
		facts = []string{b.callSentence(g)}
	case g.kind == blame.Contention:
		words = report.Contending(detail.Object != 0)
	case g.kind != blame.Unexplained && row.Kind != format.WaitMessage.String():
		facts = []string{b.rowSentence(g)}
	}
	facts = append(facts, cmp.Or(g.originSentence(row), b.withinSentence(g, row)), b.apartSentence(g))
	fill := strings.NewReplacer("{code}", subjectOf(g), "{object}", objectOf(words, row.Object, detail, g.kind))
	return report.JoinSentences(append([]string{fill.Replace(words.Happened)}, facts...)...), fill.Replace(words.Advice)
}

// adapt fits the words for a kind of wait to what the awaited code was doing.
func (b *builder) adapt(words report.Kind, g *causeGroup, row *report.Cause) report.Kind {
	switch detail := g.story.Detail; {
	case detail.WakeUp:
		return report.HandingOver(words, g.kind == blame.Serial || detail.Region != model.UnknownStack, isJoin(g.kind))
	case detail.Blocked != format.WaitWork:
		words = report.WhileBlocked(words, detail.Blocked.String())
	case words.Family == report.Awaited && b.isInTaskPool(detail.Waiter):
		words = report.TaskPool
	case detail.TimedOut && words.Noun != "" && g.kind < blame.Idle && format.WaitKind(g.kind).Rule() == spec.Signal:
		words.Happened = "Other threads waited on {object}, and nobody woke them. Meanwhile {code} ran, so they probably waited for it."
	case g.kind == blame.Serial && detail.Waited:
		words = report.KindOf(format.WaitPool.String())
	case row.Kind == format.WaitBarrier.String() && detail.Region != model.UnknownStack:
		words.Advice = report.ScheduleAdvice
	}
	switch {
	case row.Function == symbol.PythonImport:
		words.Advice = report.ImportAdvice
	case g.IsFunction() || g.story.Detail.Blocked != format.WaitWork || g.kind != blame.Serial && !isJoin(g.kind):
	case g.Command == 0:
		words = report.ManyCommands
	case b.ix.Commands[g.Command].Length() > b.ix.Length*9/10:
		words = report.SlowestCommand
	default:
		words = report.LoneCommand
	}
	return words
}

// savesNothing reports whether a cause's fix was replayed, and hardly shortened the run.
func (b *builder) savesNothing(row *report.Cause) bool {
	return row.Saving != nil && b.requests.load == nil && !report.IsGain(*row.Saving, b.ix.Length.Seconds())
}

// isInTaskPool reports whether a stack waits for the results of one of Python's pools, or for their next task. A wait
// within a task does not count, so the search ends at the user's code.
func (b *builder) isInTaskPool(stack model.StackID) bool {
	for frame, system := range b.ix.Stacks.Frames(stack) {
		if frame.Python && !system {
			break
		}
		if frame.Python && (frame.Module == "multiprocessing/pool.py" || strings.HasPrefix(frame.Module, "concurrent/futures/")) {
			return true
		}
	}
	return false
}

func isJoin(kind blame.Kind) bool {
	return slices.Contains([]format.WaitKind{format.WaitJoin, format.WaitThreadJoin, format.WaitChild}, format.WaitKind(kind))
}

func subjectOf(g *causeGroup) string {
	switch {
	case g.IsFunction():
		return "this code"
	case g.Command != 0:
		return "this command"
	}
	return "this program"
}

// objectOf names what was waited for, as in "the mutex cache_lock" or "a barrier".
func objectOf(words report.Kind, name string, detail *blame.Detail, kind blame.Kind) string {
	switch {
	case detail.Objects > 1 && words.Family == report.Locked && format.WaitKind(kind) != format.WaitFileLock: // A file's ranges all have its name.
		return human.Count(detail.Objects) + " different locks (--locks lists them)"
	case name != "" && (detail.Objects <= 1 || words.Family == report.Locked) && !strings.Contains(name, ":["): // as in pipe:[4711]
		return "the " + words.Noun + " " + name
	}
	return human.WithArticle(words.Noun)
}

func namedCallee(g *blameGroup) string {
	if callee := g.callee.majority(); !symbol.Unnamed(callee) {
		return callee
	}
	return ""
}

// rowSentence gives the note of a cause's blame rows as a sentence, if it adds something to the words for their kind.
func (b *builder) rowSentence(g *causeGroup) string {
	switch note := b.note(g.kind, &g.main); {
	case note == refaultNote:
		return ""
	case strings.HasPrefix(note, "in "):
		return "Most of that time is " + note + "."
	case note != "" && unicode.IsDigit(rune(note[0])):
		return "There were " + note + "."
	default:
		return report.Sentence(note)
	}
}

// callSentence says where within a cause its time goes.
func (b *builder) callSentence(g *causeGroup) string {
	if g.story.Detail.WakeUp {
		return ""
	}
	if !g.IsFunction() {
		return b.hottestSentence(g)
	}
	blocked := g.story.Detail.Blocked != format.WaitWork
	if callee := namedCallee(&g.main); callee != "" {
		return "Most of that time is in " + callee + "."
	}
	if python := g.main.python.note(g.Function.Name, blocked); strings.HasPrefix(python, "in ") {
		return "Most of that time is " + python + "."
	} else if python != "" {
		return "Most of that time went to " + python + "."
	}
	var functions tally[model.Function]
	var modules tally[string]
	for _, part := range blame.Leading(g.parts) {
		functions.add(part.Function, g.parts[part])
		modules.add(part.Module, g.parts[part])
	}
	switch top, module := functions.best, modules.majority(); {
	case functions.weights[g.Function] > g.Lost/2:
		return ""
	case module != "" && module != g.Function.Module:
		return "Most of that time is in " + module + "."
	case symbol.Unnamed(top.Name) || top == g.Function:
		return ""
	default:
		return fmt.Sprintf("Its time is spread over %s, of which %s has the most (%s).",
			human.Plural(len(functions.weights), "function"), top.Name, human.Percent(functions.weights[top]/g.Lost))
	}
}

// hottestSentence says where a command spends its time, which often tells what to ask of it instead. A compiler's functions do not.
func (b *builder) hottestSentence(g *causeGroup) string {
	var losses []causes.Loss
	var modules tally[string]
	for _, place := range g.Losses {
		charge := &b.blamed.Charges[place]
		if b.ix.Commands[b.ix.Stacks.Command(charge.Stack)].Compiler {
			return ""
		}
		losses = append(losses, causes.Loss{Stack: charge.Stack, Lost: charge.Lost})
		modules.add(b.ix.Stacks.Function(charge.Stack).Module, charge.Lost)
	}
	if hottest := causes.Find(b.ix.Trace, losses, g.Lost/2); len(hottest) > 0 && hottest[0].IsFunction() && !symbol.Unnamed(hottest[0].Function.Name) && hottest[0].Function.Name != "main" {
		return fmt.Sprintf("Most of that time is in %s (%s).", hottest[0].Function.Name, hottest[0].Function.Module)
	}
	if module := modules.majority(); strings.Contains(module, ".so") {
		return "Most of that time is in " + module + "."
	}
	return ""
}

// waitersSentence says where the other threads waited, unless that is in the cause itself or says nothing.
func (b *builder) waitersSentence(g *causeGroup) string {
	detail := g.story.Detail
	if !detail.Waited || detail.Waiter == model.UnknownStack || g.kind == blame.Serial || !g.IsFunction() && isJoin(g.kind) {
		return ""
	}
	waiter := b.codeAt(detail.Waiter)
	if symbol.Unnamed(waiter.Function) {
		waiter = report.Code{Function: waiter.Caller}
	}
	if waiter.Function == "" || strings.HasPrefix(waiter.Function, "<") && waiter.Line == 0 || !b.ix.Stacks.HasUserFrame(detail.Waiter) {
		return ""
	}
	if waiter.Line == 0 {
		return "The waits were in " + waiter.Function + "."
	}
	return fmt.Sprintf("The waits were in %s (%s).", waiter.Function, waiter.Place())
}

// originSentence names the nearest code with a source line, for a cause that lies in a library without any.
func (g *causeGroup) originSentence(row *report.Cause) string {
	if !g.IsFunction() || row.Line > 0 {
		return ""
	}
	origin := g.nearestCaller(func(c report.Code) bool { return c.Line > 0 })
	if origin.Function == "" {
		return ""
	}
	return fmt.Sprintf("It is reached from %s (%s).", origin.Function, origin.Place())
}

// withinSentence names the cause that lies above one, whose name may say more to someone without the source.
func (b *builder) withinSentence(g *causeGroup, row *report.Cause) string {
	for _, above := range b.causes {
		if row.Line == 0 && above.IsFunction() && above.Function.Name != row.Caller && slices.Contains(above.Apart, g.Cause) {
			return "It runs within " + above.Function.Name + "."
		}
	}
	return ""
}

// apartSentence keeps the reader from taking a cause for all time in its function.
func (b *builder) apartSentence(g *causeGroup) string {
	if len(g.Apart) == 0 {
		return ""
	}
	return "Its time in " + b.nameOfStep(g.Apart[0].Step) + " is listed apart."
}

// transferSentence names the MPI call of a transfer. Stacks end before that call, so its name comes from a span.
func (b *builder) transferSentence(g *causeGroup) string {
	var stacks tally[model.StackID]
	for _, place := range g.Losses {
		stacks.add(b.blamed.Charges[place].Stack, b.blamed.Charges[place].Lost)
	}
	for _, thread := range b.chosen {
		if thread.Process.World == nil {
			continue
		}
		spans := &b.ix.Timeline(thread).Spans
		for span := range spans.All() {
			if span.Stack == stacks.best && span.Name != 0 {
				return "The call is " + b.ix.Names[span.Name] + "."
			}
		}
	}
	return ""
}

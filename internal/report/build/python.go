package build

import (
	"fmt"
	"slices"

	"holdup/internal/analysis/eventloop"
	"holdup/internal/format"
	"holdup/internal/human"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/symbol"
)

// pythonCallees finds what a Python function spends its time in.
type pythonCallees struct{ native, python tally[model.Function] }

func (c *pythonCallees) add(stacks *model.Stacks, stack model.StackID, weight float64) {
	if !stacks.Site(stack).Python {
		return
	}
	native, python := stacks.Native(stack), stacks.PythonCallee(stack)
	c.native.add(model.Function{Name: native.Function, Module: native.Module}, weight)
	c.python.add(model.Function{Name: python.Function, Module: python.Module}, weight)
}

// withNative completes a place.
func (c *pythonCallees) withNative(code report.Code) report.Code {
	code.Native = c.native.majority().Name
	return code
}

// note names the callee that has most of the time, as in "in libz's deflate", or is empty. A blocked thread is
// always in libc, which says nothing.
func (c *pythonCallees) note(function string, blocked bool) string {
	native, python := c.native.majority(), c.python.majority()
	switch {
	case function == symbol.PythonImport && python.Name != "":
		return "importing " + symbol.LibraryName(python.Module)
	case function == symbol.PythonImport:
		return "importing modules"
	case native.Name != "" && !symbol.Unnamed(native.Name) && !blocked:
		return "in " + symbol.LibraryName(native.Module) + "'s " + native.Name
	case python.Name != "":
		return "in " + symbol.LibraryName(python.Module) + "'s " + python.Name
	case native.Name != "" && !blocked:
		return "in " + symbol.LibraryName(native.Module)
	}
	return ""
}

// pythonHint explains a profile in which Python code ran and has no frames.
func (b *builder) pythonHint(r *report.Report) []string {
	if b.ix.Stacks.HasPython() || !slices.ContainsFunc(r.Profile, func(c report.Cost) bool { return symbol.IsEvaluationLoop(c.Function) }) {
		return nil
	}
	return []string{"The trace has no Python frames, so Python code shows as the interpreter's functions. " +
		"Record it with CPython 3.9 to 3.14, and link a program that contains libpython with -rdynamic"}
}

// eventLoopHints names the functions that kept asyncio's other tasks waiting the longest.
func (b *builder) eventLoopHints() (hints []string) {
	const most = 3
	blockers := eventloop.Analyze(b.ix, b.within)
	for _, blocker := range blockers[:min(most, len(blockers))] {
		doing, remedy := "waiting", "Await an asynchronous call instead, or use asyncio.to_thread"
		switch {
		case blocker.Kind == format.WaitWork:
			doing, remedy = "computing", "Move that work to a process pool, with run_in_executor"
		case blockedNotes[blocker.Kind] != "":
			doing = blockedNotes[blocker.Kind]
		}
		hints = append(hints, fmt.Sprintf("%v blocked asyncio's event loop %s, for up to %s, while %s. %s",
			b.codeAt(blocker.Stack), human.Plural(blocker.Stalls, "time"), human.Seconds(blocker.Longest.Seconds()), doing, remedy))
	}
	return hints
}

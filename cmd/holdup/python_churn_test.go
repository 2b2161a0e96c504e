package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/testenv"
)

// churnChecker knows which calls churn.py makes.
type churnChecker struct {
	lines  []string // of the script
	frames map[uint64]format.PythonFrame
	stacks map[uint64]format.Stack
	judged map[uint64]churnStack
}

// churnStack is the verdict on a stack, which is built on the one on its callers.
type churnStack struct {
	innermost format.PythonFrame
	// round is that of its generated functions, or -1.
	round    int
	inThread bool
	fault    string
}

func isChurn(frame format.PythonFrame) bool { return filepath.Base(frame.File) == "churn.py" }

// roundOf returns the round that generated a frame's function, or -1.
func roundOf(frame format.PythonFrame) int {
	if round, err := strconv.Atoi(strings.TrimSuffix(frame.File, ".py")); err == nil {
		return round
	}
	return -1
}

func (c *churnChecker) judge(id uint64) churnStack {
	if id == 0 {
		return churnStack{round: -1}
	}
	stack, known := c.judged[id]
	if known {
		return stack
	}
	stack = c.judge(c.stacks[id].Callers)
	for _, frame := range slices.Backward(slices.Collect(c.stacks[id].PythonFrames())) {
		caller, callee := stack.innermost, c.frames[frame]
		stack.inThread = stack.inThread || caller.ID == 0 && strings.HasSuffix(callee.Function, "_bootstrap")
		stack.innermost, stack.round = callee, max(stack.round, roundOf(callee))
		switch {
		case stack.round >= 0 && !stack.inThread:
			stack.fault = fmt.Sprintf("%v runs outside a thread", callee)
		case (isChurn(caller) || roundOf(caller) >= 0) && !c.calls(caller, callee):
			stack.fault = fmt.Sprintf("%v does not call %v", caller, callee)
		}
	}
	c.judged[id] = stack
	return stack
}

func (c *churnChecker) calls(caller, callee format.PythonFrame) bool {
	name := callee.Function[strings.LastIndex(callee.Function, ".")+1:]
	var calleeRound, calleeStep int
	_, err := fmt.Sscanf(name, "step_%d_%d", &calleeRound, &calleeStep)
	if err == nil && (callee.File != fmt.Sprint(calleeRound, ".py") || (int(callee.Line)-calleeRound%50-1)/2 != calleeStep) {
		return false
	}
	if isChurn(caller) {
		line := c.lines[caller.Line-1]
		library := filepath.IsAbs(callee.File) && !isChurn(callee) || strings.HasPrefix(callee.File, "<frozen")
		return library || strings.Contains(line, name) || err == nil && strings.Contains(line, "step") ||
			name == "<listcomp>" && caller.Function == "<module>"
	}
	round := roundOf(caller)
	step := (int(caller.Line) - round%50 - 1) / 2
	return err == nil && calleeRound == round && calleeStep == step+1 ||
		name == "<genexpr>" && callee.File == caller.File && callee.Line == caller.Line || name == "__init__" && (round+step)%4 == 3
}

// checkChurn returns how many samples a trace has, and how many of them lack Python frames.
func checkChurn(t *testing.T, trace string, lines []string) (samples, bare int) {
	paths, err := format.Streams(trace)
	check(t, err)
	stream, err := format.OpenStream(paths[0])
	check(t, err)
	defer stream.Close()
	c := churnChecker{lines, map[uint64]format.PythonFrame{}, map[uint64]format.Stack{}, map[uint64]churnStack{}}
	stream.Definitions(func(event *format.Event) {
		switch event.Kind {
		case format.KindPythonFrame:
			c.frames[event.PythonFrame().ID] = event.PythonFrame()
		case format.KindStack:
			c.stacks[event.Stack().ID] = event.Stack()
		}
	})
	rounds := map[uint32]int{}
	stream.Events(func(thread uint32, event *format.Event) {
		if event.Kind != format.KindSample {
			return
		}
		samples++
		switch stack := c.judge(event.Sample().Stack); {
		case stack.innermost.ID == 0:
			bare++
		case stack.fault != "":
			t.Error(stack.fault)
		case stack.round >= 0 && stack.round < rounds[thread]:
			t.Errorf("%v runs after round %d", stack.innermost, rounds[thread])
		default:
			rounds[thread] = max(rounds[thread], stack.round)
		}
	})
	return samples, bare
}

// TestPythonSamplesHaveOnlyTrueFrames samples 20,000 times a second, to land where frames are half linked and
// where freed code objects' addresses are used again.
func TestPythonSamplesHaveOnlyTrueFrames(t *testing.T) {
	hurry := compile(t, filepath.Join(t.TempDir(), "hurry.so"), "gcc", "testdata/python/hurry.c", "-shared", "-fPIC")
	script, err := os.ReadFile("testdata/python/churn.py")
	check(t, err)
	wanted, seconds := 3000, "0.3"
	if testenv.Soaking() {
		wanted, seconds = 1_000_000, "5"
	}
	testenv.EachPython(t, func(t *testing.T, python string) {
		var samples, bare int
		for samples < wanted && !t.Failed() {
			trace, _ := recorded(t, python, "-I", "testdata/python/churn.py", hurry, seconds)
			more, moreBare := checkChurn(t, trace, strings.Split(string(script), "\n"))
			samples, bare = samples+more, bare+moreBare
			check(t, os.RemoveAll(trace))
		}
		if t.Logf("%d samples, %d without Python frames", samples, bare); bare > samples/20 {
			t.Error("too many samples have no Python frames")
		}
	})
}

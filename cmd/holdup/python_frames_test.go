package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"holdup/internal/testenv"
)

type dumpedFrame struct {
	Function, File, Module string
	Line                   int
}

func (f dumpedFrame) isPython() bool {
	return strings.HasSuffix(f.Module, ".py") || f.Module == "<string>"
}

type dumpedEvent struct {
	TID         int
	Event, Kind string
	Stack       []dumpedFrame // innermost first
}

func (e *dumpedEvent) pythonFrames() []dumpedFrame {
	return slices.DeleteFunc(slices.Clone(e.Stack), func(f dumpedFrame) bool { return !f.isPython() })
}

func eachDumped(t *testing.T, trace string, visit func(*dumpedEvent)) {
	t.Helper()
	dump := exec.Command("holdup", "dump", "--json", trace)
	lines, err := dump.StdoutPipe()
	check(t, err)
	check(t, dump.Start())
	for decoder := json.NewDecoder(bufio.NewReader(lines)); decoder.More(); {
		var event dumpedEvent
		check(t, decoder.Decode(&event))
		visit(&event)
	}
	check(t, dump.Wait())
}

// expectPythonFrames compares the stack of each sleep with the one that Python printed for it.
func expectPythonFrames(t *testing.T, python ...string) {
	trace, printed := recorded(t, append(python, "-I", "testdata/python/frames.py")...)
	var sleeps []dumpedEvent
	eachDumped(t, trace, func(e *dumpedEvent) {
		if e.Event == "begin" && e.Kind == "sleep" && len(e.pythonFrames()) > 0 {
			sleeps = append(sleeps, *e)
		}
	})
	stacks := strings.Split(strings.TrimSpace(string(printed)), "\n")
	if len(sleeps) != len(stacks) {
		t.Fatalf("%d sleeps have Python frames, of %d", len(sleeps), len(stacks))
	}
	var functions []string
	for i, sleep := range sleeps {
		var want [][3]string
		check(t, json.Unmarshal([]byte(stacks[i]), &want))
		// Before 3.11, Python knows only the last part of a qualified name.
		same := slices.EqualFunc(sleep.pythonFrames(), want, func(got dumpedFrame, want [3]string) bool {
			return strings.HasSuffix("."+got.Function, "."+want[0]) && got.File == want[1] && strconv.Itoa(got.Line) == want[2]
		})
		if !same {
			t.Errorf("the frames are %v, not %v", sleep.pythonFrames(), want)
		}
		for _, frame := range sleep.Stack {
			functions = append(functions, frame.Function)
		}
	}
	for _, order := range []string{
		`nap Index\.rebuild\.<locals>\.größe_索引_𠀀 Index\.rebuild <module>`, `nap compare (\S+ )*\S*qsort\S* (\S+ )*ffi_call (\S+ )*sort_in_c <module>`,
	} {
		if all := strings.Join(functions, " "); !regexp.MustCompile(order).MatchString(all) {
			t.Errorf("no stack has %s: %.3000s", order, all)
		}
	}
}

func TestPythonFrames(t *testing.T) {
	prepareProbe(t)
	testenv.EachPython(t, func(t *testing.T, python string) { expectPythonFrames(t, python) })
}

func TestPythonFramesHoweverItIsLoaded(t *testing.T) {
	libraries, _ := filepath.Glob("/usr/lib/*/libpython3.*.so")
	if len(libraries) == 0 {
		testenv.Missing(t, "libpython", "libpython3-dev")
	}
	t.Setenv("PATH", strings.Split(os.Getenv("PATH"), ":")[0]+":/usr/bin") // where libpython finds its modules
	t.Run("embedded", func(t *testing.T) {
		expectPythonFrames(t, compile(t, filepath.Join(t.TempDir(), "host"), "gcc", "testdata/python/host.c", libraries[0]))
	})
	t.Run("opened and unloaded", func(t *testing.T) {
		expectPythonFrames(t, compile(t, filepath.Join(t.TempDir(), "opener"), "gcc", "testdata/python/opener.c", "-ldl"), libraries[0])
	})
	t.Run("virtual environment", func(t *testing.T) {
		dir := t.TempDir()
		output(t, testenv.DebianPython(t), "-m", "venv", "--without-pip", "--copies", dir)
		expectPythonFrames(t, filepath.Join(dir, "bin", "python"))
	})
}

func TestUnknownPythonGetsAWarning(t *testing.T) {
	trace, _ := recorded(t, compile(t, filepath.Join(t.TempDir(), "python"), "gcc", "testdata/python/future.c", "-rdynamic"))
	expectWarning(t, reportOf(t, trace), "cannot read the frames of this build of Python 3.99.1")
}

// churnChecker knows which calls churn.py makes.
type churnChecker struct {
	lines  []string
	rounds map[int]int // the latest of each thread
}

// fault says what is wrong with a sample's frames, or is empty.
func (c *churnChecker) fault(tid int, frames []dumpedFrame) string {
	for i, frame := range frames {
		round, err := strconv.Atoi(strings.TrimSuffix(frame.File, ".py"))
		generated, own := err == nil, frame.Module == "churn.py"
		if generated {
			if round < c.rounds[tid] && round > c.rounds[tid]-40 {
				return fmt.Sprintf("round %d is over", round)
			}
			c.rounds[tid] = round
		}
		if i == 0 || !generated && !own {
			continue
		}
		callee := frames[i-1]
		if !c.calls(frame, round, callee) {
			return fmt.Sprintf("%v does not call %v", frame, callee)
		}
	}
	if last := frames[len(frames)-1]; last.Function != "Thread._bootstrap" && c.rounds[tid] > 0 {
		return fmt.Sprintf("the thread starts in %v", last)
	}
	return ""
}

func (c *churnChecker) calls(caller dumpedFrame, round int, callee dumpedFrame) bool {
	name := callee.Function[strings.LastIndex(callee.Function, ".")+1:]
	var calleeRound, calleeStep int
	_, err := fmt.Sscanf(name, "step_%d_%d", &calleeRound, &calleeStep)
	if err == nil && (callee.File != fmt.Sprint(calleeRound, ".py") || (callee.Line-calleeRound%50-1)/2 != calleeStep) {
		return false
	}
	if caller.Module == "churn.py" {
		line := c.lines[caller.Line-1]
		library := filepath.IsAbs(callee.File) && callee.Module != "churn.py" || strings.HasPrefix(callee.File, "<frozen")
		return library || strings.Contains(line, name) || err == nil && strings.Contains(line, "step") ||
			name == "<listcomp>" && caller.Function == "<module>"
	}
	step := (caller.Line - round%50 - 1) / 2
	return err == nil && calleeRound == round && calleeStep == step+1 ||
		name == "<genexpr>" && callee.File == caller.File && callee.Line == caller.Line || name == "__init__" && (round+step)%4 == 3
}

// TestPythonSamplesHaveOnlyTrueFrames samples 25,000 times a second, to land where frames are half linked and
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
		var samples, bare, faults int
		for samples < wanted && faults < 10 {
			trace, _ := recorded(t, python, "-I", "testdata/python/churn.py", hurry, seconds)
			checker := churnChecker{strings.Split(string(script), "\n"), map[int]int{}}
			eachDumped(t, trace, func(e *dumpedEvent) {
				if e.Event != "sample" {
					return
				}
				samples++
				if frames := e.pythonFrames(); len(frames) == 0 {
					bare++
				} else if fault := checker.fault(e.TID, frames); fault != "" && faults < 10 {
					faults++
					t.Errorf("%s, in %v", fault, e.Stack)
				}
			})
			check(t, os.RemoveAll(trace))
		}
		if t.Logf("%d samples, %d without Python frames", samples, bare); bare > samples/20 {
			t.Error("too many samples have no Python frames")
		}
	})
}

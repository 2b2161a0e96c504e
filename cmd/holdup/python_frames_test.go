package main

import (
	"bufio"
	"encoding/json"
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

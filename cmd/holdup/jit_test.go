package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"holdup/internal/report"
	"holdup/internal/testenv"
)

// recordedAsAdvised runs a program once to be told the flags that name its code, and again with them. It removes the
// perf map before the trace is read.
func recordedAsAdvised(t *testing.T, program string, arguments ...string) (trace string) {
	t.Helper()
	trace, _ = recorded(t, append([]string{program}, arguments...)...)
	hints := strings.Join(reportOf(t, trace).Hints, "\n")
	advice := regexp.MustCompile(`run \w+ with (-.*)`).FindStringSubmatch(hints)
	if advice == nil {
		t.Fatalf("no hint has the flags: %s", hints)
	}
	trace, _ = recorded(t, slices.Concat([]string{program}, strings.Fields(advice[1]), arguments)...)
	check(t, os.Remove(fmt.Sprintf("/tmp/perf-%d.map", reportOf(t, trace).Processes[0].PID)))
	return trace
}

func TestJavaLocksAreChargedToTheirHolder(t *testing.T) {
	prepareProbe(t)
	classes := t.TempDir()
	output(t, testenv.Tool(t, "javac", "default-jdk-headless"), "-d", classes, "testdata/jit/Index.java")
	for lock, kind := range map[string]string{"monitor": "mutex", "reentrant": "condition"} {
		t.Run(lock, func(t *testing.T) {
			r := reportOf(t, recordedAsAdvised(t, "java", "-cp", classes, "Index", lock))
			at := slices.IndexFunc(r.Blame, func(row report.Blame) bool { return row.Function == "Index.rebuild" && row.Kind == kind })
			_, preempted := ownRows(r)
			if r.Profile[0].Function != "Index.rebuild" || at < 0 || r.Blame[at].Wait+preempted < r.Profile[0].Seconds/2 {
				t.Errorf("the profile leads with %+v, and the blame is %+v", r.Profile[0], r.Blame)
			}
		})
	}
}

func TestNodeFunctionsHaveNamesAndCallers(t *testing.T) {
	prepareProbe(t)
	script, err := filepath.Abs("testdata/jit/index.js")
	check(t, err)
	t.Chdir(t.TempDir()) // V8 leaves a log there
	trace := recordedAsAdvised(t, testenv.Tool(t, "node", "nodejs"), script)
	if folded := string(output(t, "holdup", "export", "--format", "folded", "-o", "-", trace)); !strings.Contains(folded, ";main;rebuild") {
		t.Errorf("no stack has main and rebuild:\n%s", folded)
	}
}

package main

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"holdup/internal/format/validate"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/testenv"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func output(t *testing.T, command ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%q: %v\n%s", command, err, &stderr)
	}
	return out
}

// compile writes a program, with debug information, and returns its path.
func compile(t *testing.T, program, compiler, source string, flags ...string) string {
	t.Helper()
	prepareProbe(t)
	output(t, append([]string{testenv.Tool(t, compiler, compiler), "-g", "-o", program, source}, flags...)...)
	return program
}

// recorded returns a command's trace and its output.
func recorded(t *testing.T, command ...string) (dir string, stdout []byte) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "trace")
	stdout = output(t, append([]string{"holdup", "record", "-o", dir, "--"}, command...)...)
	if problems := validate.Directory(dir); problems != nil {
		t.Errorf("the trace is invalid: %v", problems)
	}
	return dir, stdout
}

func reportOf(t *testing.T, dir string) (r report.Report) {
	t.Helper()
	check(t, json.Unmarshal(output(t, "holdup", "report", "--json", dir), &r))
	return r
}

func analyzed(t *testing.T, command ...string) report.Report {
	t.Helper()
	dir, _ := recorded(t, command...)
	r := reportOf(t, dir)
	if !r.Complete {
		t.Errorf("a clean run is incomplete: %q", r.Warnings)
	}
	return r
}

// ownRows splits off the blame for preemption, which depends on what else the machine does, and returns how long that was waited for.
func ownRows(r report.Report) (rows []report.Blame, preempted float64) {
	for _, row := range r.Blame {
		if row.Function == model.Preempted {
			preempted += row.Wait
		} else {
			rows = append(rows, row)
		}
	}
	return rows, preempted
}

func expectWarning(t *testing.T, r report.Report, part string) {
	t.Helper()
	if part == "" && len(r.Warnings) > 0 || !strings.Contains(strings.Join(r.Warnings, "\n"), part) {
		t.Errorf("the warnings are %q, not %q", r.Warnings, part)
	}
}

func expectMention(t *testing.T, texts []string, part string) {
	t.Helper()
	if !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, part) }) {
		t.Errorf("none of %q says %q", texts, part)
	}
}

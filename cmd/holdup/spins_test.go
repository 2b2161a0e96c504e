package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSpinsAreFoundAndStayKnownWithoutTheProgram(t *testing.T) {
	for _, c := range []struct{ compiler, level, way string }{
		{"gcc", "-O2", "flag"}, {"clang", "-O0", "try-lock"}, {"clang", "-O2", "test-and-set-pausing"},
	} {
		t.Run(c.way, func(t *testing.T) {
			program := planted(t, "spins.c", c.compiler, c.level, "-pthread")
			dir, _ := recorded(t, program, c.way, "12")
			check(t, os.Remove(program))
			r := reportOf(t, dir)
			expectCulprit(t, r, "spin", "awaited")
			// The thread spins for four fifths of its CPU time.
			if spinner, holder := r.Threads[0], r.Threads[1]; spinner.Work > holder.Work/2 {
				t.Errorf("the spinning thread worked for %.3f s, and the other for %.3f s", spinner.Work, holder.Work)
			}

			exported := filepath.Join(t.TempDir(), "trace.json")
			output(t, "holdup", "export", "--format", "chrome", "-o", exported, dir)
			if content, _ := os.ReadFile(exported); !strings.Contains(string(content), `"name":"spin"`) {
				t.Errorf("the export has no spin:\n%.2000s", content)
			}
		})
	}
}

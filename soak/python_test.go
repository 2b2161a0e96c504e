//go:build soak

package soak

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/testenv"
)

// unittestSummary matches the tests that went wrong, how many ran, and the verdict with its count of skips.
var unittestSummary = regexp.MustCompile(`(?m)^(FAIL|ERROR): .*$|^Ran \d+ tests?|^(OK|FAILED)( \(.*\))?$`)

// TestCPythonsOwnTests runs the parts of CPython's test suite that use threads, processes, signals and frames.
func TestCPythonsOwnTests(t *testing.T) {
	python, u := testenv.DebianPython(t), self()
	succeed(t, u.command(t, u.directory(t), holdup(), "prepare"))
	for _, module := range []string{
		"test_threading", "test_thread", "test_threading_local", "test_threadsignals", "test_queue", "test_fork1",
		"test_generators", "test_coroutines", "test_frame", "test_concurrent_futures",
		"test_asyncio.test_locks", "test_asyncio.test_queues", "test_asyncio.test_tasks", "test_asyncio.test_futures",
		"test_asyncio.test_threads", "test_asyncio.test_subprocess", "test_asyncio.test_runners",
		"test_multiprocessing_fork", "test_multiprocessing_spawn", "test_multiprocessing_forkserver",
	} {
		t.Run(module, func(t *testing.T) {
			trace := filepath.Join(u.directory(t), "trace")
			var summaries [2][]string
			for i, tracer := range [][]string{nil, {holdup(), "record", "-o", trace, "--"}} {
				done := run(u.command(t, u.directory(t), append(tracer, python, "-m", "unittest", "test."+module)...))
				summaries[i] = unittestSummary.FindAllString(done.complaints, -1)
				if len(summaries[i]) < 2 || summaries[i][len(summaries[i])-2] == "Ran 1 test" {
					t.Fatalf("the tests did not run: %+v", done)
				}
			}
			if difference := cmp.Diff(summaries[0], summaries[1]); difference != "" {
				t.Errorf("(-untraced +traced):\n%s", difference)
			}
			r := opened(t, trace)
			t.Logf("%q; %d processes, %d threads", summaries[1], len(r.Processes), len(r.Threads))
		})
	}
}

package whatif_test

import (
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/tracetest"
	"holdup/internal/whatif"
)

func remove(what ...string) whatif.Changes { return whatif.Changes{Remove: what} }

func TestEachKindOfWasteCanBeRemoved(t *testing.T) {
	refault := format.SampleDetail{Kernel: 100, Faults: 500}
	run, main := tracetest.New(2)
	for _, thread := range []*tracetest.Thread{main, main.Create("worker")} {
		thread.Wait(format.WaitMutex, "stats", "count", 1e-5)
		for range 2000 {
			thread.Wait(format.WaitMutex, "stats", "count", 0)
		}
		thread.WorkWith(format.SampleDetail{Flags: spec.SampledInWrapper}, "count", 40).WorkWith(refault, "fill", 20).WorkWith(refault, "copy", 5).
			Work("descend>libgomp:GOMP_task", 10).Work("crunch", 25).Finish()
	}
	trial := try(t, run)
	trial.want(remove("contention"), 60)
	trial.want(noLock("stats"), 60)
	trial.want(remove("page-faults"), 75)
	trial.want(remove("page-faults=fill"), 80)
	trial.want(remove("runtime"), 90)
	trial.want(remove("contention", "page-faults", "runtime"), 25)
	for text, want := range map[string]string{"faults": `"contention", "page-faults" or "runtime"`, "runtime=fill": `it has "descend"`} {
		if _, err := whatif.Predict(trial.ix, remove(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("--remove %s: %v lacks %s", text, err, want)
		}
	}
}

package probe_test

import (
	"path/filepath"
	"testing"
)

// xlApp links the program to the stand-in runtime as a shared library.
func xlApp(t *testing.T) string {
	t.Helper()
	pool := must[string](t)(filepath.Abs(filepath.Join("testdata", "programs", "xlsmp_pool.c")))
	return compile(t, "gcc", "xlsmp_app.c", compile(t, "gcc", "xlsmp_runtime.c", "-shared", "-fPIC", pool))
}

func TestXLBarrier(t *testing.T) {
	t.Parallel()
	im := launch{}.unharmed(t, xlApp(t), "barrier")[0]
	const rounds = ".*(barrier:xlsmp_barrier@meet_in_barrier[] ?){10}"
	im.wantGompStory(t, true, rounds+"workshare@xlsmp_parallel[].*")
	im.wantGompStory(t, false, rounds+".*")
	im.wantSamplesIn(t, "culprit")
}

// The runtime checks the arguments on the stack, and the program the results.
func TestXLChunksAreWork(t *testing.T) {
	t.Parallel()
	im := launch{}.unharmed(t, xlApp(t), "chunks")[0]
	for _, master := range []bool{true, false} {
		im.wantGompStory(t, master, ".*(workshare@share_rows[(task[] ?)*] ?){10}.*")
	}
	im.wantSamplesIn(t, "culprit")
	if count := len(im.samplesIn("spin_until")); count > 0 {
		t.Errorf("%d samples of an idle thread", count)
	}
}

package openfiles

import (
	"os"
	"path/filepath"
	"testing"

	"holdup/internal/format"
)

func TestShelterHasTheStreamsThatAreNotHeld(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("TMPDIR", t.TempDir())
	trace := filepath.Join(t.TempDir(), "trace")
	check(os.Mkdir(trace, 0o700))
	k := NewStreamKeeper(trace, trace)
	k.Manifest.Start, k.most = 1, 1
	check(k.Manifest.Write(trace))
	held, unheld := "host-1-0"+format.RawSuffix, "host-2-0"+format.RawSuffix
	for _, name := range []string{held, unheld} {
		file, err := os.Create(filepath.Join(trace, name))
		check(err)
		k.take(file)
	}
	for range 2 {
		check(os.Rename(trace, trace+"-moved"))
		trace += "-moved"
		for _, name := range []string{held, unheld} {
			_, err := os.Stat(filepath.Join(k.StreamDir(), name))
			check(err)
		}
	}
	check(k.Remove(filepath.Join(k.StreamDir(), unheld)))
	if exists(filepath.Join(trace, unheld)) {
		t.Error("a removed stream is still in the moved trace")
	}
}

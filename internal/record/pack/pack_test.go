package pack

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"holdup/internal/record/rawtest"
	"holdup/internal/symbol"
)

func TestFailedPackingKeepsTheRawStream(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, test := range map[string]struct {
		ctx  context.Context
		cut  int
		want string
	}{
		"sound":       {t.Context(), 0, "host-1-0.packed"},
		"damaged":     {t.Context(), 300, "host-1-0.raw"},
		"interrupted": {cancelled, 0, "host-1-0.raw"},
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, "host-1-0.raw")
		rawtest.Check(t, os.Truncate(path, int64(len(rawtest.Write(t, path, 1, 2))-test.cut)))
		failures := Packer{Dir: dir, Resolver: symbol.NewResolver()}.PackAll(test.ctx, []string{path}, io.Discard)
		entries, err := os.ReadDir(dir)
		rawtest.Check(t, err)
		if len(entries) != 1 || entries[0].Name() != test.want || (len(failures) == 0) != (name == "sound") {
			t.Errorf("%s: the directory holds %v after %v", name, entries, failures)
		}
	}
}

func TestLiveStreamIsNotFinished(t *testing.T) {
	path := filepath.Join(t.TempDir(), "host-1-0.raw")
	rawtest.Write(t, path, 1)
	for _, inUse := range []string{path, filepath.Dir(path)} {
		file, err := os.Open(inUse)
		rawtest.Check(t, err)
		rawtest.Check(t, syscall.Flock(int(file.Fd()), syscall.LOCK_EX))
		if after, err := FinishStream(path, symbol.NewResolver()); err != nil || after != path {
			t.Errorf("with %s locked, the stream became %s (%v)", inUse, after, err)
		}
		rawtest.Check(t, file.Close())
	}
}

package spool

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"holdup/internal/format"
	"holdup/internal/record/pack"
	"holdup/internal/record/rawtest"
	"holdup/internal/symbol"
)

func TestMirrorCopiesOnlyWhatMayHaveChanged(t *testing.T) {
	dir := t.TempDir()
	m := newMirror(filepath.Join(dir, "source.raw"), filepath.Join(dir, "copy.raw"))
	expect := func(want []byte) {
		t.Helper()
		rawtest.Check(t, m.update(false))
		if got, err := os.ReadFile(m.target); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("the copy differs (%v)", err)
		}
	}
	expect(rawtest.Write(t, m.source, 1, 2))
	grown := rawtest.Write(t, m.source, 1, 3, 4)
	expect(grown)
	rawtest.Write(t, m.source, 9, 3, 4)
	expect(grown)
}

func TestMirrorStartsOverIfAReportPackedItsCopy(t *testing.T) {
	m := newMirror(filepath.Join(t.TempDir(), "host-1-0.raw"), filepath.Join(t.TempDir(), "host-1-0.raw"))
	rawtest.Write(t, m.source, 1, 2)
	rawtest.Check(t, m.update(false))
	packed, err := pack.FinishStream(m.target, symbol.NewResolver())
	if err != nil || filepath.Ext(packed) != format.PackedSuffix {
		t.Fatalf("the copy is %s (%v)", packed, err)
	}
	want := rawtest.Write(t, m.source, 1, 3, 4)
	rawtest.Check(t, m.update(false))
	streams, _ := format.Streams(filepath.Dir(m.target))
	if got, err := os.ReadFile(streams[0]); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s differs from the stream (%v)", streams[0], err)
	}
}

package main

import (
	"context"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"holdup/internal/dump"
	"holdup/internal/format"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/report/text"
)

// readDamaged puts other content in a stream's place, and reads the trace in every way.
func readDamaged(t *testing.T, path string, content []byte) *report.Report {
	t.Helper()
	check(t, os.WriteFile(path, content, 0o600))
	r, err := build.FromDir(context.Background(), filepath.Dir(path), build.Options{Slowest: 2})
	check(t, err)
	check(t, text.Write(io.Discard, r, text.Options{}))
	_, err = dump.Write(t.Context(), io.Discard, filepath.Dir(path), dump.Options{Within: model.Always})
	check(t, err)
	return r
}

func TestDamagedTracesGiveWhatIsLeft(t *testing.T) {
	program := planted(t, "threads.c", "gcc", "-O2", "-pthread")
	packedDir, _ := recorded(t, program, "semaphore")
	rawDir := t.TempDir()
	probe := string(output(t, "holdup", "prepare"))
	output(t, "env", "LD_PRELOAD="+probe[:len(probe)-1], "HOLDUP_TRACE="+rawDir, program, "semaphore")
	check(t, format.Manifest{End: 1}.Write(rawDir))

	const versionEnd = 12 // a higher version is refused, which is another test's
	random := rand.New(rand.NewPCG(1, 1))
	for _, dir := range []string{packedDir, rawDir} {
		streams, err := format.Streams(dir)
		check(t, err)
		whole, err := os.ReadFile(streams[0])
		check(t, err)
		expectCulprit(t, *readDamaged(t, streams[0], whole), "semaphore", "culprit")
		for range 60 {
			// A raw stream ends in a hole, so only its start is sure to matter.
			at := versionEnd + random.IntN(min(len(whole), 4096)-versionEnd)
			if r := readDamaged(t, streams[0], whole[:at]); r.Complete && (dir == packedDir || at < 2048) {
				t.Errorf("cut at %d, %s passes for complete", at, streams[0])
			}
			flipped := slices.Clone(whole)
			flipped[at] ^= byte(1 + random.IntN(255))
			if r := readDamaged(t, streams[0], flipped); r.Complete && dir == packedDir {
				t.Errorf("changed at %d, %s passes for complete", at, streams[0])
			}
		}
	}
}

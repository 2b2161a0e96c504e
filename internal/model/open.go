package model

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"holdup/internal/format"
	"holdup/internal/symbol"
)

// Open reads a trace's definitions: its processes, stacks and objects. Whatever is damaged is left
// out and noted in Missing. Read then adds what the threads did.
func Open(dir string) (*Trace, error) {
	paths, err := format.Streams(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read the trace: %w; name the directory that `holdup record` wrote", err)
	}
	t := &Trace{Dir: dir, Stacks: newStacks(), Objects: make([]Object, 1), origin: math.MaxInt64}
	manifest, err := t.readManifest(paths)
	if err != nil {
		return nil, err
	}
	loader := loader{trace: t, resolver: symbol.NewResolver(), shared: map[sharedPlace]ObjectID{}}
	for _, path := range paths {
		var newer *format.NewerError
		if err := loader.load(path); errors.As(err, &newer) {
			return nil, err
		} else if err != nil {
			t.Miss(fmt.Sprintf("%s cannot be read: %v", filepath.Base(path), err))
		}
	}
	for _, p := range t.Processes {
		t.origin = min(t.origin, p.stream.started)
	}
	slices.SortStableFunc(t.Processes, func(a, b *Process) int { return cmp.Compare(a.stream.started, b.stream.started) })
	if manifest.End > 0 {
		t.reapedAt = Nanos(max(0, min(manifest.End, math.MaxInt64/4)-t.origin))
	}
	if len(t.Command) == 0 && len(t.Processes) > 0 {
		t.Command = t.Processes[0].Command
	}
	return t, nil
}

func (t *Trace) readManifest(paths []string) (format.Manifest, error) {
	manifest, err := format.ReadManifest(t.Dir)
	var newer *format.NewerError
	switch {
	case errors.As(err, &newer):
		return manifest, err
	case errors.Is(err, fs.ErrNotExist) && len(paths) == 0:
		return manifest, fmt.Errorf("%s is not a trace: it has no %s; name the directory that `holdup record` wrote",
			t.Dir, format.ManifestName)
	case errors.Is(err, os.ErrPermission):
		return manifest, fmt.Errorf("cannot read the trace: %w; ask its owner for a copy", err)
	case err != nil:
		t.Miss(fmt.Sprintf("%s is missing or damaged, so it is not known how the run ended", format.ManifestName))
		return format.Manifest{}, nil
	case manifest.End == 0:
		t.Miss("the recording has not ended: it is still running, or holdup was killed")
	}
	t.Command, t.Quota, t.Signal, t.launchPID = manifest.Command, max(0, manifest.Quota), manifest.Signal, manifest.PID
	if manifest.Start > 0 {
		t.origin = manifest.Start
	}
	for _, warning := range manifest.Warnings {
		t.Miss(warning)
	}
	t.checkStreams(manifest.Streams, paths)
	return manifest, nil
}

func (t *Trace) checkStreams(expected, paths []string) {
	present := map[string]bool{}
	for _, path := range paths {
		present[format.StreamName(path)] = true
	}
	absent := slices.DeleteFunc(slices.Clone(expected), func(name string) bool { return present[name] })
	if len(absent) > 0 {
		t.Miss(fmt.Sprintf("%d of the trace's %d streams are missing, such as %s; copy the whole directory",
			len(absent), len(expected), absent[0]))
	}
}

// Size is the number of bytes that Read goes through.
func (t *Trace) Size() (size int64) {
	for _, p := range t.Processes {
		size += p.stream.size
	}
	return size
}

package model

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"holdup/internal/format"
	"holdup/internal/human"
)

// recorder is one `holdup record`: the only one, or a rank's.
type recorder struct {
	format.Manifest
	clock     *Clock
	origin    Nanos // of the run, on the first clock
	sawLaunch bool
	reaped    Nanos // when it saw its program end, or 0
}

func (t *Trace) recorderOf(dir string) *recorder {
	if t.recorders[dir] == nil {
		t.recorders[dir] = &recorder{}
	}
	return t.recorders[dir]
}

// Open reads a trace's manifests, and lists its streams. Whatever is damaged is noted in Missing.
func Open(dir string) (*Trace, error) {
	paths, err := format.Streams(dir)
	if format.IsRefusal(err) || errors.Is(err, format.ErrLink) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the trace: %w; name the directory that `holdup record` wrote", err)
	}
	t := &Trace{
		Dir: dir, Streams: paths, Tables: newTables(), Objects: make([]Object, 1),
		recorders: map[string]*recorder{}, shared: map[sharedPlace]ObjectID{},
	}
	for _, path := range paths {
		var size int64
		if info, err := os.Lstat(path); err == nil {
			size = info.Size()
		}
		t.StreamSizes = append(t.StreamSizes, size)
	}
	manifests, err := format.ReadManifests(dir)
	switch {
	case format.IsRefusal(err), errors.Is(err, format.ErrLink):
		return nil, err
	case errors.Is(err, fs.ErrNotExist) && len(paths) == 0:
		return nil, fmt.Errorf("%s is not a trace: it has no %s; name the directory that `holdup record` wrote", dir, format.ManifestName)
	case errors.Is(err, os.ErrPermission):
		return nil, fmt.Errorf("cannot read the trace: %w; ask its owner for a copy", err)
	case err != nil:
		t.EndUnknown = true
		t.Warn(fmt.Sprintf("%s is missing or damaged, so it is not known how the run ended", format.ManifestName))
	default:
		t.addRecorders(manifests)
	}
	return t, nil
}

func (t *Trace) addRecorders(manifests []format.Manifest) {
	var damaged, unended []int
	for _, m := range manifests {
		if m.Damage != nil {
			damaged = append(damaged, m.Rank)
			continue
		}
		if m.End == 0 {
			unended = append(unended, m.Rank)
		}
		if t.recorderOf(filepath.Clean(m.Dir)).Manifest = m; t.Command == nil {
			t.Command = m.Command
		}
		// After one rank's crash, the launcher ends the others with a signal that says nothing.
		if t.Quota = max(t.Quota, m.Quota); t.Signal == 0 || IsCrash(syscall.Signal(m.Signal)) {
			t.Signal = m.Signal
		}
		if m.Signal == 0 {
			t.Status = max(t.Status, m.Status)
		}
	}
	t.EndUnknown = len(unended)+len(damaged) > 0
	switch {
	case len(unended) > 0 && manifests[0].Size == 0:
		t.Warn("the recording has not ended: it is still running, or holdup was killed")
	case len(unended) > 0:
		t.Warn(fmt.Sprintf("the recording of %s has not ended: it is still running, or holdup was killed", human.Ranks(unended)))
	}
	if len(damaged) > 0 {
		t.Warn(fmt.Sprintf("the %s of %s is missing or damaged, so it is not known how that ended", format.ManifestName, human.Ranks(damaged)))
	}
	for _, m := range manifests {
		for _, warning := range m.Warnings {
			t.Warn(warning)
		}
	}
	t.checkStreams(manifests)
}

func (t *Trace) checkStreams(manifests []format.Manifest) {
	present := map[string]bool{}
	for _, path := range t.Streams {
		present[filepath.Join(filepath.Dir(path), format.StreamName(path))] = true
	}
	var expected int
	var absent []string
	for _, m := range manifests {
		expected += len(m.Streams)
		absent = append(absent, slices.DeleteFunc(slices.Clone(m.Streams), func(name string) bool { return present[filepath.Join(m.Dir, name)] })...)
	}
	if len(absent) > 0 {
		t.Warn(fmt.Sprintf("%d of the trace's %d streams are missing, such as %s; copy the whole directory", len(absent), expected, absent[0]))
	}
}

// Size is the number of bytes in all streams.
func (t *Trace) Size() (size int64) {
	for _, one := range t.StreamSizes {
		size += one
	}
	return size
}

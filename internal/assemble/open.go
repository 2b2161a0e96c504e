package assemble

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"holdup/internal/format"
	"holdup/internal/human"
	"holdup/internal/model"
)

// recorder is one `holdup record`: the only one, or a rank's.
type recorder struct {
	format.Manifest
	number int32
	// clock is that of its processes, or nil if it has none.
	clock *model.Clock
	// reaped is when it saw its program end, as a time of the run, or 0.
	reaped model.Nanos
}

func (b *Builder) recorderOf(dir string) *recorder {
	if b.recorders[dir] == nil {
		b.recorders[dir] = &recorder{number: int32(len(b.recorders))}
	}
	return b.recorders[dir]
}

// Open reads the manifests of the trace in dir, and lists its streams. Damage is no error, but one of the trace's warnings.
func Open(dir string) (*Builder, error) {
	paths, err := format.Streams(dir)
	if format.IsRefusal(err) || errors.Is(err, format.ErrLink) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the trace: %w; name the directory that `holdup record` wrote", err)
	}
	t := &model.Trace{Dir: dir, Streams: paths, StreamSizes: make([]int64, len(paths)), Tables: model.NewTables(), Objects: make([]model.Object, 1)}
	for i, path := range paths {
		if info, err := os.Lstat(path); err == nil {
			t.StreamSizes[i] = info.Size()
		}
	}
	b := &Builder{Trace: t, recorders: map[string]*recorder{}, sharedObjects: map[sharedPlace]model.ObjectID{}}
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
		b.addRecorders(manifests)
	}
	return b, nil
}

// OpenRecorder is Open for one recorder, whose manifest is in dir and whose streams are in streamDir, such as a spool.
func OpenRecorder(dir, streamDir string) (*Builder, error) {
	b, err := Open(streamDir)
	if err != nil || dir == streamDir {
		return b, err
	}
	manifest, err := format.ReadManifest(dir)
	manifest.Dir = streamDir
	b.addRecorders([]format.Manifest{manifest})
	return b, err
}

func (b *Builder) addRecorders(manifests []format.Manifest) {
	t := b.Trace
	var damaged, unended []int
	for _, m := range manifests {
		if m.Damage != nil {
			damaged = append(damaged, m.Rank)
			continue
		}
		if m.End == 0 {
			unended = append(unended, m.Rank)
		}
		b.addRecorder(m)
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
	b.warnOfAbsentStreams(manifests)
}

func (b *Builder) addRecorder(m format.Manifest) {
	t := b.Trace
	b.recorderOf(filepath.Clean(m.Dir)).Manifest = m
	if t.Command == nil {
		t.Command = m.Command
	}
	t.Quota = max(t.Quota, m.Quota)
	// A crash wins over other signals, which may just be the launcher's ending the remaining ranks.
	if t.Signal == 0 || model.IsCrash(syscall.Signal(m.Signal)) {
		t.Signal = m.Signal
	}
	if m.Signal == 0 {
		t.Status = max(t.Status, m.Status)
	}
}

// warnOfAbsentStreams warns of streams that a manifest lists and the directory lacks.
func (b *Builder) warnOfAbsentStreams(manifests []format.Manifest) {
	present := map[string]bool{}
	for _, path := range b.Trace.Streams {
		present[filepath.Join(filepath.Dir(path), format.StreamName(path))] = true
	}
	var expected int
	var absent []string
	for _, m := range manifests {
		expected += len(m.Streams)
		for _, name := range m.Streams {
			if !present[filepath.Join(m.Dir, name)] {
				absent = append(absent, name)
			}
		}
	}
	if len(absent) > 0 {
		b.Trace.Warn(fmt.Sprintf("%d of the trace's %d streams are missing, such as %s; copy the whole directory", len(absent), expected, absent[0]))
	}
}

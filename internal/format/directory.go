package format

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"holdup/internal/format/spec"
)

// ManifestName is the file that marks a directory as a trace.
const ManifestName = "run.json"

// CacheName is the directory in which `holdup view` keeps what it has worked out from a large trace.
const CacheName = "view.cache"

// Manifest is what the recorder knows and the probe cannot. It is written before the launch and
// again at the end. Times are nanoseconds of that recorder's CLOCK_MONOTONIC.
type Manifest struct {
	Format  int      `json:"format"`
	Command []string `json:"command"`
	Host    string   `json:"host"`
	// Job is the same for all recorders that one launcher started, and empty for a plain run.
	Job string `json:"job,omitempty"`
	// Rank is the recorder's number among the job's Size. Size is 0 for a plain run.
	Rank int `json:"rank,omitempty"`
	Size int `json:"size,omitempty"`
	// Quota is the cgroup's limit in cores, or 0.
	Quota float64 `json:"quota,omitempty"`
	PID   int     `json:"pid,omitempty"`
	Start int64   `json:"start_nanos"`
	// End is 0 until the recorder has seen the program end.
	End    int64 `json:"end_nanos,omitempty"`
	Status int   `json:"status"`
	// Signal is the signal that killed the program, or 0.
	Signal int `json:"signal,omitempty"`
	// Spooled says that the raw streams are copies, which the recorder renews while it lives.
	Spooled bool `json:"spooled,omitempty"`
	// Streams names the streams without their endings, so that a missing one is noticed.
	Streams []string `json:"streams,omitempty"`
	// Warnings say what the recorder knows to be missing from the trace.
	Warnings []string `json:"warnings,omitempty"`

	// Dir is where the manifest was read. The streams there are this recorder's.
	Dir string `json:"-"`
	// Damage says why ReadManifests could not read a rank's. Only Dir, Job, Rank and Size are then set.
	Damage error `json:"-"`
}

// ReadManifest reads the manifest of the trace in dir.
func ReadManifest(dir string) (Manifest, error) {
	manifest := Manifest{Dir: dir}
	err := readJSON(filepath.Join(dir, ManifestName), &manifest)
	if manifest.Format > spec.Version {
		return manifest, &NewerError{dir, manifest.Format}
	}
	return manifest, err
}

// Write replaces the manifest of the trace in dir, in one step.
func (m Manifest) Write(dir string) error {
	return WriteWhole(filepath.Join(dir, ManifestName), m.encode)
}

// WriteNew is Write, but fails with fs.ErrExist if there is a manifest.
func (m Manifest) WriteNew(dir string) error {
	return writeAside(filepath.Join(dir, ManifestName), m.encode, func(partial, path string) error {
		err := os.Link(partial, path)
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return os.Rename(partial, path) // the file system has no links
		}
		_ = os.Remove(partial)
		return err
	})
}

func (m Manifest) encode(out io.Writer) error {
	m.Format = spec.Version
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(m)
}

// WriteWhole gives a file its name only once all of it is written.
func WriteWhole(path string, write func(io.Writer) error) error {
	return writeAside(path, write, os.Rename)
}

func writeAside(path string, write func(io.Writer) error, move func(partial, path string) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".partial-")
	if err != nil {
		return err
	}
	err = write(file)
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = move(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// Streams returns the paths of the streams of the trace in dir, a job's by rank.
func Streams(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	ranks, err := ranksAmong(dir, entries)
	if len(ranks) == 0 {
		return streamsAmong(dir, entries), err
	}
	var paths []string
	for _, rank := range ranks {
		// A rank that cannot be listed shows in its manifest, as damage or as missing streams.
		entries, _ := os.ReadDir(rank.Dir)
		paths = append(paths, streamsAmong(rank.Dir, entries)...)
	}
	return paths, nil
}

// streamsAmong lets a packed stream hide its raw form.
func streamsAmong(dir string, entries []os.DirEntry) (paths []string) {
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		// The listing is sorted, so a packed form comes just before its raw one.
		if len(paths) > 0 && StreamName(paths[len(paths)-1]) == StreamName(path) {
			continue
		}
		if slices.Contains([]string{RawSuffix, PackedSuffix, TextSuffix}, filepath.Ext(path)) {
			paths = append(paths, path)
		}
	}
	return paths
}

// StreamName returns a stream's name without its directory and ending.
func StreamName(path string) string {
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

// IsTraceFile reports whether a file of this name, in a trace's directory, is read as a part of the trace.
func IsTraceFile(name string) bool {
	return name == ManifestName || name == TotalsName ||
		slices.Contains([]string{RawSuffix, PackedSuffix, TextSuffix, KeptSuffix, ExcerptSuffix}, filepath.Ext(name))
}

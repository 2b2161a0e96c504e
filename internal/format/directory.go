package format

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"holdup/internal/format/spec"
)

// ManifestName is the file that marks a directory as a trace.
const ManifestName = "run.json"

// Manifest is what the recorder knows and the probe cannot. It is written before the launch and
// again at the end. Times are nanoseconds of CLOCK_MONOTONIC.
type Manifest struct {
	Format  int      `json:"format"`
	Command []string `json:"command"`
	Host    string   `json:"host"`
	// Quota is the cgroup's limit in cores, or 0.
	Quota float64 `json:"quota,omitempty"`
	PID   int     `json:"pid,omitempty"`
	Start int64   `json:"start_nanos"`
	// End is 0 until the recorder has seen the program end.
	End    int64 `json:"end_nanos,omitempty"`
	Status int   `json:"status"`
	// Signal is the signal that killed the program, or 0.
	Signal int `json:"signal,omitempty"`
	// Streams names the streams without their endings, so that a missing one is noticed.
	Streams []string `json:"streams,omitempty"`
	// Warnings say what the recorder knows to be missing from the trace.
	Warnings []string `json:"warnings,omitempty"`
}

// ReadManifest reads the manifest of the trace in dir.
func ReadManifest(dir string) (Manifest, error) {
	const limit = 256 << 20
	var manifest Manifest
	file, _, err := openRegular(filepath.Join(dir, ManifestName))
	if err != nil {
		return manifest, err
	}
	defer func() { _ = file.Close() }()
	err = json.NewDecoder(io.LimitReader(file, limit)).Decode(&manifest)
	if manifest.Format > spec.Version {
		return manifest, &NewerError{dir, manifest.Format}
	}
	return manifest, err
}

// Write replaces the manifest of the trace in dir, in one step.
func (m Manifest) Write(dir string) error {
	m.Format = spec.Version
	return WriteWhole(filepath.Join(dir, ManifestName), func(out io.Writer) error {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(m)
	})
}

// WriteWhole gives a file its name only once all of it is written.
func WriteWhole(path string, write func(io.Writer) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".partial-")
	if err != nil {
		return err
	}
	err = write(file)
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// Streams returns the paths of the streams in dir. A packed stream hides its raw form.
func Streams(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var paths []string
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
	return paths, err
}

// StreamName returns a stream's name without its directory and ending.
func StreamName(path string) string {
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

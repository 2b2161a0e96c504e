package tracedir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/record/launcher"
)

// earlierTrace is a trace that --force replaces. Its files wait in a subdirectory until the program has started, so
// that a failed launch can restore them. A nil earlierTrace means that there is none.
type earlierTrace struct {
	home, aside string
	files       []string
}

// setAside moves an earlier trace's files out of the way, or says why dir cannot be used.
func setAside(dir, subject string, force bool) (*earlierTrace, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, CannotWrite(subject, "-o", err)
	}
	if len(entries) == 0 {
		return nil, nil
	}
	_, files, err := Recognise(dir, subject, entries)
	if err != nil {
		return nil, err
	}
	if len(SurveyStreams(dir).Live) > 0 {
		return nil, StillRecording(subject)
	}
	if !force {
		return nil, HoldsEarlier(subject)
	}
	earlier := &earlierTrace{home: dir}
	if earlier.aside, err = os.MkdirTemp(dir, AsidePrefix); err != nil {
		return nil, CannotWrite(subject, "-o", err)
	}
	for _, name := range files {
		if err := os.Rename(filepath.Join(dir, name), filepath.Join(earlier.aside, name)); err != nil {
			earlier.restore()
			return nil, CannotWrite(subject, "-o", err)
		}
		earlier.files = append(earlier.files, name)
	}
	return earlier, nil
}

// Recognise returns the manifest and the sorted file names of the trace among a directory's entries. It fails if
// they are not a trace that this release may replace.
func Recognise(dir, subject string, entries []os.DirEntry) (format.Manifest, []string, error) {
	manifest, err := format.ReadManifest(dir)
	if newer, ok := errors.AsType[*format.NewerError](err); ok {
		newer.Path = subject
		return manifest, nil, fmt.Errorf("%w, or choose another place with `-o DIR`", newer)
	}
	files := traceFiles(entries, manifest)
	// Other programs write files named run.json too, so one without a format needs a stream beside it.
	recognised := slices.Contains(files, format.ManifestName) && (slices.ContainsFunc(files, isProbeStream) || slices.ContainsFunc(files, isJobDir))
	if manifest.Format == 0 && !recognised {
		return manifest, nil, fmt.Errorf("%s is not empty and is not a trace: name a new or empty directory with `-o DIR`", subject)
	}
	slices.Sort(files)
	return manifest, files, nil
}

func isJobDir(name string) bool {
	job, found := strings.CutPrefix(name, format.JobPrefix)
	return found && launcher.IsJob(job)
}

// traceFiles returns the entries that holdup wrote, without whatever the user has put beside them.
func traceFiles(entries []os.DirEntry, manifest format.Manifest) []string {
	var files []string
	for _, entry := range entries {
		name := entry.Name()
		text := filepath.Ext(name) == format.TextSuffix && slices.Contains(manifest.Streams, format.StreamName(name))
		own := name == format.ManifestName || isProbeStream(name) || text || strings.HasPrefix(name, PartialPrefix)
		own = own || slices.Contains([]string{format.TotalsName, spec.RoomFile, ControlFile}, name) ||
			filepath.Ext(name) == format.KeptSuffix && isProbeStream(format.StreamName(name)+format.RawSuffix)
		if _, isExcerpt := format.ExcerptStart(name); isExcerpt {
			own = isProbeStream(format.StreamName(format.StreamName(name)) + format.RawSuffix)
		}
		if entry.IsDir() {
			own = isJobDir(name) || strings.HasPrefix(name, PartialPrefix) || name == format.CacheName || manifest.Job != "" && name == format.JobPrefix+manifest.Job
		}
		if own {
			files = append(files, name)
		}
	}
	return files
}

func (e *earlierTrace) restore() {
	if e == nil {
		return
	}
	for _, name := range e.files {
		_ = os.Rename(filepath.Join(e.aside, name), filepath.Join(e.home, name))
	}
	_ = os.Remove(e.aside) // stays if it still holds anything
}

func (e *earlierTrace) discard() {
	if e != nil {
		_ = os.RemoveAll(e.aside)
	}
}

package record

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

// partialPrefix starts the names of files that are still being written, as in format.WriteWhole.
const partialPrefix = ".partial-"

// asidePrefix starts the names of what is being replaced.
const asidePrefix = ".earlier-"

// earlierTrace is a trace that --force replaces. Its files wait in a directory of their own until
// the launch has succeeded. A nil earlierTrace is none.
type earlierTrace struct {
	home, aside string
	files       []string
}

// setAside clears dir of an earlier trace's files, or says why the directory cannot be used.
func setAside(dir, subject string, force bool) (*earlierTrace, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, cannotWrite(subject, "-o", err)
	}
	if len(entries) == 0 {
		return nil, nil
	}
	_, files, err := recognise(dir, subject, entries)
	if err != nil {
		return nil, err
	}
	if len(surveyStreams(dir).live) > 0 {
		return nil, stillRecording(subject)
	}
	if !force {
		return nil, holdsEarlier(subject)
	}
	earlier := &earlierTrace{home: dir}
	if earlier.aside, err = os.MkdirTemp(dir, asidePrefix); err != nil {
		return nil, cannotWrite(subject, "-o", err)
	}
	for _, name := range files {
		if err := os.Rename(filepath.Join(dir, name), filepath.Join(earlier.aside, name)); err != nil {
			earlier.restore()
			return nil, cannotWrite(subject, "-o", err)
		}
		earlier.files = append(earlier.files, name)
	}
	return earlier, nil
}

// recognise returns the manifest and the files of the trace among a directory's entries, sorted.
func recognise(dir, subject string, entries []os.DirEntry) (format.Manifest, []string, error) {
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

func holdsEarlier(dir string) error {
	return fmt.Errorf("%s holds an earlier trace: add --force to replace it, or choose another place with `-o DIR`", dir)
}

func isJobDir(name string) bool {
	job, found := strings.CutPrefix(name, format.JobPrefix)
	return found && launcher.IsJob(job)
}

func stillRecording(dir string) error {
	return fmt.Errorf("%s is still being recorded: wait for that run to end, or choose another place with `-o DIR`", dir)
}

// traceFiles leaves out whatever the user has put beside a trace.
func traceFiles(entries []os.DirEntry, manifest format.Manifest) []string {
	var files []string
	for _, entry := range entries {
		name := entry.Name()
		text := filepath.Ext(name) == format.TextSuffix && slices.Contains(manifest.Streams, format.StreamName(name))
		own := name == format.ManifestName || isProbeStream(name) || text || strings.HasPrefix(name, partialPrefix)
		own = own || slices.Contains([]string{format.TotalsName, spec.RoomFile, ControlFile}, name) ||
			filepath.Ext(name) == format.KeptSuffix && isProbeStream(format.StreamName(name)+format.RawSuffix)
		if _, isExcerpt := format.ExcerptStart(name); isExcerpt {
			own = isProbeStream(format.StreamName(format.StreamName(name)) + format.RawSuffix)
		}
		if entry.IsDir() {
			own = isJobDir(name) || strings.HasPrefix(name, partialPrefix) || name == format.CacheName || manifest.Job != "" && name == format.JobPrefix+manifest.Job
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

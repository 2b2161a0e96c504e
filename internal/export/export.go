// Package export writes a trace in another tool's format. Each format is a package below this one, and gets a Job: the
// selected events, and the files to write. Those files appear under their names only once all are whole.
package export

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"holdup/internal/events"
	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/output"
)

// Format describes one format to export to. Its package has it in a variable.
type Format struct {
	Name string
	// Extensions, with their dots, choose the format when it is not given. The first is the usual one.
	Extensions []string
	// IsDirectory says that the output is a directory, for Job.Create to fill. With Companions, it is so only
	// for a path that has none of the Extensions.
	IsDirectory bool
	// IsBinary says that it must not be written to a terminal.
	IsBinary bool
	// Companions are the endings of what lies beside the output, such as ".pcf" for app.pcf beside app.prv.
	// The empty one is a directory: app/ beside app.otf2.
	Companions []string
	// Parts are the tables or measures of which a user may want only one, as a single file.
	Parts []string
	Write func(*Job) error
}

// Request says what to export, and where to.
type Request struct {
	Format Format
	// Dir is the trace, and Path the output, or "-" for Stdout.
	Dir, Path string
	Force     bool
	// Only is one of the format's Parts, or empty.
	Only string
	// Select chooses a part of the trace. If it is nil, all is exported.
	Select func(*index.Index) (events.Selection, error)
	// Stderr gets the progress, and may be nil.
	Stdout, Stderr io.Writer
}

// Standard is the path of the standard output.
const Standard = "-"

// Run carries out a request. Its warnings say what the trace lacks, and what the format could not hold.
func Run(ctx context.Context, request Request) (warnings []string, err error) {
	f, job := request.Format, &Job{format: request.Format.Name, Only: request.Only}
	if request.Only != "" {
		f.IsDirectory = false
		f.Companions = nil
	}
	if request.Path == Standard {
		if f.IsDirectory || len(f.Companions) > 0 {
			remedy := "give -o a path"
			if len(f.Parts) > 0 {
				remedy += ", or add --only " + f.Parts[0]
			}
			return nil, fmt.Errorf("%s has several files, so it cannot go to the standard output: %s", f.Name, remedy)
		}
		job.Out = &lockedWriter{out: request.Stdout}
		err = job.run(ctx, &request)
		return job.warnings(), err
	}
	place := f.place(request.Path)
	place.Force = request.Force
	if err := refuseTraceFiles(request.Dir, place); err != nil {
		return nil, err
	}
	err = output.Write(ctx, place, func(draft *output.Draft) error {
		job.draft = draft
		job.Out = draft.Out
		job.Stem = place.Stem()
		return job.run(ctx, &request)
	})
	if err != nil {
		return nil, err
	}
	return job.warnings(), nil
}

// place says which files a path stands for. Readers find the companions by the extension, so it adds that if it is missing,
// and puts it in small letters. A device or pipe keeps its name, and is refused later as it can have no companions.
func (f Format) place(path string) output.Place {
	given := filepath.Ext(path)
	named := slices.Contains(f.Extensions, strings.ToLower(given))
	if named && len(f.Companions) > 0 {
		path = strings.TrimSuffix(path, given) + strings.ToLower(given)
	}
	switch {
	case f.IsDirectory && (!named || len(f.Companions) == 0):
		return output.Place{Path: path, IsDirectory: true}
	case len(f.Companions) > 0 && !named && !strings.HasSuffix(path, "/") && !output.IsStream(path):
		path += f.Extensions[0]
	}
	return output.Place{Path: path, Companions: f.Companions}
}

// refuseTraceFiles returns an error if the output would replace a part of the trace, or would later be taken for one.
func refuseTraceFiles(dir string, place output.Place) error {
	trace := resolved(dir)
	for _, path := range place.Paths() {
		inside, err := filepath.Rel(trace, resolved(path))
		if err == nil && filepath.IsLocal(inside) && (inside == "." || format.IsTraceFile(filepath.Base(inside))) {
			return fmt.Errorf("%s belongs to the trace, so even --force keeps it: choose another path", place.Describe(path))
		}
	}
	return nil
}

// resolved returns an absolute path without symbolic links, even if its last element does not exist.
func resolved(path string) string {
	path, _ = filepath.Abs(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	dir, _ := filepath.EvalSymlinks(filepath.Dir(path))
	return filepath.Join(dir, filepath.Base(path))
}

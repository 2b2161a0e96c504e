package record

import (
	"fmt"
	"path/filepath"

	"holdup/internal/human"
)

// rescue copes with a trace whose directory or streams were moved or deleted while the program ran.
func (r *recording) rescue() {
	before, deleted := r.dir.Subject, false
	if path, ok := r.dir.Locate(); !ok {
		deleted = true
		r.settleIn(r.dir.Remake(r.job != nil))
		r.job.RestoreManifest()
	} else if path != r.dir.Path {
		r.settleIn(path)
		r.notice("%s was moved while the program ran, and is now %s", before, r.dir.Subject)
	}
	restored, err := r.streams.Release(r.streamDir(), r.dir.Path)
	if err != nil {
		r.notice("cannot restore the deleted streams in %s (%v)", r.dir.Name, human.Cause(err))
	}
	if r.deleted = deleted || restored > 0; r.deleted {
		r.plan.Warnings = append(r.plan.Warnings, fmt.Sprintf(
			"the trace was deleted while the program ran, and has only what holdup still held: if %s cleans up, record elsewhere with `-o DIR`", r.Command[0]))
	}
}

// settleIn makes path the trace directory, and has the spool copy everything to it again.
func (r *recording) settleIn(path string) {
	if path != r.dir.Path {
		r.dir.Path, r.dir.Name, r.dir.Subject = path, path, path
		if r.job != nil {
			r.dir.Subject = filepath.Dir(filepath.Dir(path))
		}
	}
	r.spool.CopyAnewTo(path)
}

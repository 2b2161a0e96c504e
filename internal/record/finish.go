package record

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"holdup/internal/format"
	"holdup/internal/human"
	"holdup/internal/record/coverage"
	"holdup/internal/record/pack"
	"holdup/internal/record/tracedir"
	"holdup/internal/symbol"
)

// finish completes the manifest and packs the streams. Whatever fails, the raw streams stay.
func (r *recording) finish(ctx context.Context) {
	r.spool.StopCopying()
	r.rescue()
	found := tracedir.AwaitStreams(r.streamDir()).RemoveUnwritten()
	copyErr := r.spool.CopyNew()
	for _, finish := range r.plan.Finishers {
		r.plan.Warnings = append(r.plan.Warnings, finish(found.Ended)...)
	}
	r.plan.clean()
	r.dir.FreeReserve()
	// Packing may take long, and holdup may be killed meanwhile.
	r.describe(found.All(), found.Running())
	manifestErr := r.manifest.Write(r.dir.Path)
	written := r.manifest

	var cpu coverage.CPU
	failures := pack.Packer{Dir: r.dir.Path, Resolver: r.plan.Resolver, Inspect: cpu.Add}.PackAll(ctx, found.Ended, r.Notices)
	r.explainUnpacked(failures)
	r.checkCoverage(&cpu, found)

	// A child that was inside fork or exec had no stream to lock a moment ago.
	left := tracedir.SurveyStreams(r.streamDir())
	r.describe(append(found.All(), left.All()...), max(found.Running(), left.Running()))
	if copyErr != nil || len(r.manifest.Streams) > len(written.Streams) {
		copyErr = r.spool.CopyNew()
	}
	if copyErr != nil {
		r.manifest.Warnings = append(r.manifest.Warnings, fmt.Sprintf(
			"part of the trace could not be copied from the spool (%v): make room, then run `cp %s/*%s %s`",
			human.Cause(copyErr), human.ShellWord(r.spool.Path), format.RawSuffix, human.ShellWord(r.dir.Name)))
	} else {
		r.spool.Remove(left)
	}
	if manifestErr != nil || !slices.Equal(written.Streams, r.manifest.Streams) || !slices.Equal(written.Warnings, r.manifest.Warnings) {
		manifestErr = r.manifest.Write(r.dir.Path)
	}
	if manifestErr != nil {
		r.notice("cannot note the program's end in %s (%v), so reports will call the trace unfinished", r.dir.Name, human.Cause(manifestErr))
	}
}

// checkCoverage warns of what the probe has missed without knowing it. cpu has read the streams that have ended.
func (r *recording) checkCoverage(cpu *coverage.CPU, found tracedir.Survey) {
	for _, path := range found.Live {
		if stream, err := format.OpenStream(path); err == nil {
			cpu.Add(stream)
			stream.Close()
		}
	}
	modules, streams := r.plan.Resolver.Opened(), len(found.Ended)+len(found.Live)
	if r.plan.Dropped || r.deleted || r.untraceable != "" || slices.ContainsFunc(modules, (*symbol.File).IsGo) {
		streams = 0 // Another warning says that much is missing, and why.
	}
	r.plan.Warnings = slices.Concat(r.plan.Warnings,
		cpu.Warnings(r.usage, streams), coverage.UnknownImports(modules, r.plan.Probe), coverage.HiddenArchives(modules))
}

// describe lists the streams in the manifest, and what is missing from them.
func (r *recording) describe(streams []string, running int) {
	var names []string
	warnings := slices.Clone(r.plan.Warnings)
	for _, path := range streams {
		names = append(names, format.StreamName(path))
	}
	slices.Sort(names)
	if r.untraceable != "" {
		warnings = append(warnings, r.untraceable)
	} else if len(streams) == 0 && !r.deleted {
		warnings = append(warnings, fmt.Sprintf(
			"%s was not traced, because the probe never started in it: run `holdup doctor` to check this machine", r.Command[0]))
	}
	if running > 0 {
		warnings = append(warnings, fmt.Sprintf(
			"%s still running when %s ended: to trace all of the work, have it wait for its children or stay in the foreground",
			count(running, "process was", "processes were"), r.Command[0]))
	}
	r.manifest.Streams, r.manifest.Warnings = slices.Compact(names), warnings
}

func (r *recording) explainUnpacked(failures map[string]error) {
	if len(failures) == 0 {
		return
	}
	reason := human.Cause(failures[slices.Min(slices.Collect(maps.Keys(failures)))])
	if errors.Is(reason, context.Canceled) {
		reason = errors.New("interrupted")
	}
	r.notice("%s left uncompressed (%v): the trace can still be read, but only on this machine and until the program is rebuilt",
		count(len(failures), "stream is", "streams are"), reason)
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}

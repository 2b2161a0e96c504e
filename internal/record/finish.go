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
	"holdup/internal/symbol"
)

// finish completes the manifest and packs the streams. Whatever fails, the raw streams stay.
func (r *recording) finish(ctx context.Context) {
	r.spool.stopCopying()
	r.rescue()
	found := awaitStreams(r.streamDir())
	copyErr := r.spool.copyNew()
	for _, finish := range r.plan.Finishers {
		r.plan.Warnings = append(r.plan.Warnings, finish(found.ended)...)
	}
	r.plan.clean()
	_ = r.dir.reserve.Close()
	// Packing may take long, and holdup may be killed meanwhile.
	r.describe(found.all(), found.running())
	manifestErr := r.manifest.Write(r.dir.path)
	written := r.manifest

	var cpu coverage.CPU
	failures := packer{dir: r.dir.path, resolver: r.plan.Resolver, inspect: cpu.Add}.packAll(ctx, found.ended, r.Notices)
	r.explainUnpacked(failures)
	r.checkCoverage(&cpu, found)

	// A child that was inside fork or exec had no stream to lock a moment ago.
	left := surveyStreams(r.streamDir())
	r.describe(append(found.all(), left.all()...), max(found.running(), left.running()))
	if copyErr != nil || len(r.manifest.Streams) > len(written.Streams) {
		copyErr = r.spool.copyNew()
	}
	if copyErr != nil {
		r.manifest.Warnings = append(r.manifest.Warnings, fmt.Sprintf(
			"part of the trace could not be copied from the spool (%v): make room, then run `cp %s/*%s %s`",
			cause(copyErr), human.ShellWord(r.spool.path), format.RawSuffix, human.ShellWord(r.dir.name)))
	} else {
		r.spool.remove(left)
	}
	if manifestErr != nil || !slices.Equal(written.Streams, r.manifest.Streams) || !slices.Equal(written.Warnings, r.manifest.Warnings) {
		manifestErr = r.manifest.Write(r.dir.path)
	}
	if manifestErr != nil {
		r.notice("cannot note the program's end in %s (%v), so the trace will read as unfinished", r.dir.name, cause(manifestErr))
	}
}

// checkCoverage warns of what the probe has missed without knowing it. cpu has read the streams that have ended.
func (r *recording) checkCoverage(cpu *coverage.CPU, found survey) {
	for _, path := range found.live {
		if stream, err := format.OpenStream(path); err == nil {
			cpu.Add(stream)
			stream.Close()
		}
	}
	modules, streams := r.plan.Resolver.Opened(), len(found.ended)+len(found.live)
	if r.plan.Dropped || r.deleted || r.obstacle != "" || slices.ContainsFunc(modules, (*symbol.File).IsGo) {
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
	if r.obstacle != "" {
		warnings = append(warnings, r.obstacle)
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
	reason := cause(failures[slices.Min(slices.Collect(maps.Keys(failures)))])
	if errors.Is(reason, context.Canceled) {
		reason = errors.New("interrupted")
	}
	r.notice("%s left uncompressed (%v): the trace still reads, on this machine and until the program is rebuilt",
		count(len(failures), "stream is", "streams are"), reason)
}

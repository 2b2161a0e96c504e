// Package record runs a program with the probe in it, and finishes the trace that the probe writes.
package record

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"syscall"

	"holdup/internal/format"
	"holdup/internal/human"
	"holdup/internal/record/host"
	"holdup/internal/record/launcher"
	"holdup/internal/record/probebuild"
)

// Options say what to record, and where.
type Options struct {
	// Command is the program and its arguments.
	Command []string
	// Executable is the file to run, if it is not the one that Command names.
	Executable string
	// Output is the trace directory. If it is empty, a new one is made in the current directory.
	Output string
	// Force replaces an earlier trace in Output.
	Force bool
	// Spool is a local directory for the probe to write under, or empty to decide by Output.
	Spool string
	// Rank is this recorder's place in a job, whose ranks share Output.
	Rank launcher.Rank
	// FindLast asks which of a job's ranks is the last to finish.
	FindLast bool
	// Features are what further flags ask for.
	Features []Feature
	// Notices takes holdup's own messages.
	Notices io.Writer
}

// Trace is a finished recording.
type Trace struct {
	// Dir is the trace directory, as the user would name it.
	Dir string
	// First and Last say that this recorder began the trace, and that it completed it. In a job they
	// hold for at most one rank each.
	First, Last bool
	// Interrupted says that Ctrl-C or SIGTERM came after the program's end, so the user wants no more work done.
	Interrupted bool
	// StoppedEarly says that some process went on after its recording had stopped.
	StoppedEarly bool
	format.Manifest
}

type recording struct {
	Options
	job      *job
	roll     *roll
	dir      *directory
	spool    *spool
	tether   *tether
	manifest format.Manifest
	plan     Launch
	// obstacle is the warning for a program that cannot be traced.
	obstacle string
	// deleted says that some of the trace was, while the program ran.
	deleted bool
	// usage is what the kernel counted for the program and for the descendants that were waited for.
	usage *syscall.Rusage
}

// Record runs the command to its end. An error means that it did not start, and that nothing is
// left behind; it is a *ProgramError if the program is at fault.
func Record(options Options) (Trace, error) {
	path, err := findProgram(cmp.Or(options.Executable, options.Command[0]))
	if err != nil {
		return Trace{}, err
	}
	library, err := probebuild.Library(options.Notices)
	if err != nil {
		return Trace{}, err
	}
	signals := startRelay()
	defer signals.stop()
	r := &recording{Options: options}
	if options.Rank.InJob() {
		r.job, r.dir, err = claimRank(options)
	} else {
		r.dir, err = claimDirectory(options.Output, options.Command[0], options.Force)
	}
	if err != nil {
		return Trace{}, err
	}
	program, err := r.launch(path, library, signals)
	if err != nil {
		r.plan.clean()
		r.spool.remove(survey{})
		r.dir.abandon()
		r.roll.strike()
		r.job.abandon()
		return Trace{}, err
	}
	defer r.job.release()
	defer r.dir.release()
	r.supervise(program, signals)
	ctx, cancel := signals.untilInterrupted(r.manifest.Signal != 0, r.plan.Resolver.TakesInterrupt)
	defer cancel()
	stopped := slices.ContainsFunc(surveyStreams(r.streamDir()).all(), format.StoppedEarly)
	r.finish(ctx)
	last := r.job == nil || r.roll.leave()
	return Trace{
		Dir: r.dir.subject, First: r.job == nil || r.job.founded, Last: last,
		StoppedEarly: stopped, Interrupted: ctx.Err() != nil, Manifest: r.manifest,
	}, nil
}

func (r *recording) launch(path, library string, signals *relay) (program *os.Process, err error) {
	if r.spool, err = openSpool(r.Spool, r.dir.path); err != nil {
		return nil, err
	}
	r.plan = Launch{Program: path, Probe: library, Dir: r.dir.path, StreamDir: r.streamDir(), Notices: r.Notices, Rank: r.Rank.Number, Ranks: r.Rank.Size}
	r.tether = newTether(r.streamDir(), r.dir.path)
	r.plan.holdModuleFiles(r.tether)
	if err := r.plan.prepare(r.Features); err != nil {
		return nil, err
	}
	environment := os.Environ()
	var preload bool
	if r.obstacle, preload = untraceable(path, library); preload {
		environment = r.plan.environment(environment)
	}
	hostname, _ := os.Hostname()
	r.manifest = format.Manifest{Command: r.Command, Host: hostname, Quota: host.Quota(), Start: format.MonotonicNanos(), Warnings: slices.Clone(r.plan.Warnings)}
	r.manifest.Job, r.manifest.Rank, r.manifest.Size = r.Rank.Job, r.Rank.Number, r.Rank.Size
	r.manifest.Spooled = r.spool != nil
	if r.obstacle != "" {
		r.manifest.Warnings = append(r.manifest.Warnings, r.obstacle)
	}
	if err := r.manifest.Write(r.dir.path); err != nil {
		return nil, cannotWrite(r.dir.subject, "-o", err)
	}
	if r.job != nil && r.FindLast {
		r.roll = r.job.signRoll()
	}
	signals.expectLaunch()
	r.manifest.Start = format.MonotonicNanos()
	return startProgram(path, r.Command, environment)
}

// supervise returns when the program has ended.
func (r *recording) supervise(program *os.Process, signals *relay) {
	r.manifest.PID = program.Pid
	ended := make(chan struct{})
	signals.passTo(program, ended, r.spool.hurry)
	r.spool.startCopying()
	var discarding sync.WaitGroup
	discarding.Go(r.keep)
	defer discarding.Wait()
	running, stop := context.WithCancel(context.Background())
	defer stop()
	for _, watch := range append(r.plan.Watchers, r.tether.watch) {
		discarding.Go(func() { watch(running) })
	}

	state, err := program.Wait()
	r.manifest.End = format.MonotonicNanos()
	close(ended)
	if err == nil {
		r.usage, _ = state.SysUsage().(*syscall.Rusage)
	}
	if err != nil {
		r.notice("cannot learn how %s ended: %v", r.Command[0], cause(err))
		r.manifest.Status = StatusFailed
	} else if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		r.manifest.Status, r.manifest.Signal = 128+int(status.Signal()), int(status.Signal())
	} else {
		r.manifest.Status = status.ExitStatus()
	}
}

// keep makes the trace this run's. A job is announced now, since a launcher may kill it without warning.
func (r *recording) keep() {
	r.dir.keep()
	if err := r.job.keep(); err != nil {
		r.notice("cannot replace the earlier trace in %s (%v): rank %d is in %s", r.dir.subject, cause(err), r.Rank.Number, r.dir.name)
	} else if r.job != nil && r.job.founded {
		r.notice("recording the job; read it with `holdup report %s`", human.ShellWord(r.dir.subject))
	}
}

// streamDir is where the probe writes.
func (r *recording) streamDir() string {
	if r.spool != nil {
		return r.spool.path
	}
	return r.dir.path
}

func (r *recording) notice(message string, args ...any) {
	_, _ = fmt.Fprintf(r.Notices, "holdup: "+message+"\n", args...)
}

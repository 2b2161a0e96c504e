// Package record is the sequence of one recording: claim the trace's directory, start the program with the probe in
// it, wait for it, and finish the trace that the probe wrote.
//
// Each step has a package below this one. Each optional flag is a Feature, which adds to the Launch before the
// program starts.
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
	"holdup/internal/record/job"
	"holdup/internal/record/launch"
	"holdup/internal/record/launcher"
	"holdup/internal/record/openfiles"
	"holdup/internal/record/probebuild"
	"holdup/internal/record/spool"
	"holdup/internal/record/tracedir"
	"holdup/internal/symbol"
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

// recording is the state of one call of Record. job and barrier are nil outside a job, and spool without a spool.
type recording struct {
	Options
	job      *job.Trace
	barrier  *job.Barrier
	dir      *tracedir.Directory
	spool    *spool.Spool
	streams  *openfiles.StreamKeeper
	manifest format.Manifest
	plan     Launch
	// untraceable is the warning that says why the program cannot be traced, or "".
	untraceable string
	// deleted says that part of the trace was deleted while the program ran.
	deleted bool
	// usage is what the kernel counted for the program and for the descendants that were waited for.
	usage *syscall.Rusage
}

// Record runs the command to its end. An error means that it did not start, and that nothing is
// left behind; it is a *launch.ProgramError if the program is at fault.
func Record(options Options) (Trace, error) {
	path, err := launch.FindProgram(cmp.Or(options.Executable, options.Command[0]))
	if err != nil {
		return Trace{}, err
	}
	library, err := probebuild.Library(options.Notices)
	if err != nil {
		return Trace{}, err
	}
	signals := launch.StartSignalForwarder()
	defer signals.Stop()
	r := &recording{Options: options}
	if options.Rank.InJob() {
		r.job, r.dir, err = job.Claim(options.Rank, options.Output, options.Command, options.Force)
	} else {
		r.dir, err = tracedir.Claim(options.Output, options.Command[0], options.Force)
	}
	if err != nil {
		return Trace{}, err
	}
	program, err := r.start(path, library, signals)
	defer r.spool.Close()
	if err != nil {
		r.plan.clean()
		r.spool.Remove(tracedir.Survey{})
		r.dir.Abandon()
		r.barrier.Withdraw()
		r.job.Abandon()
		return Trace{}, err
	}
	defer r.job.Release()
	defer r.dir.Release()
	r.supervise(program, signals)
	ctx, cancel := signals.UntilInterrupted(r.manifest.Signal != 0, r.plan.Resolver.TakesInterrupt)
	defer cancel()
	stopped := slices.ContainsFunc(tracedir.SurveyStreams(r.streamDir()).All(), format.StoppedEarly)
	r.finish(ctx)
	last := r.job == nil || r.barrier.Leave()
	return Trace{
		Dir: r.dir.Subject, First: r.job == nil || r.job.Founded, Last: last,
		StoppedEarly: stopped, Interrupted: ctx.Err() != nil, Manifest: r.manifest,
	}, nil
}

// start prepares the features, writes the first manifest and starts the program.
func (r *recording) start(path, library string, signals *launch.SignalForwarder) (program *os.Process, err error) {
	if r.spool, err = spool.Open(r.Spool, r.dir.Path); err != nil {
		return nil, err
	}
	r.plan = Launch{Program: path, Probe: library, Dir: r.dir.Path, StreamDir: r.streamDir(), Notices: r.Notices, Rank: r.Rank.Number, Ranks: r.Rank.Size}
	r.streams = openfiles.NewStreamKeeper(r.streamDir(), r.dir.Path)
	r.plan.Keeper = r.streams
	r.keepFilesOpen()
	if err := r.plan.prepare(r.Features); err != nil {
		return nil, err
	}
	environment := os.Environ()
	var preload bool
	if r.untraceable, preload = launch.Untraceable(path, library); preload {
		environment = r.plan.environment(environment)
	}
	hostname, _ := os.Hostname()
	r.manifest = format.Manifest{Command: r.Command, Host: hostname, Quota: host.Quota(), Start: format.MonotonicNanos(), Warnings: slices.Clone(r.plan.Warnings)}
	r.manifest.Job, r.manifest.Rank, r.manifest.Size = r.Rank.Job, r.Rank.Number, r.Rank.Size
	r.manifest.Spooled = r.spool != nil
	if r.untraceable != "" {
		r.manifest.Warnings = append(r.manifest.Warnings, r.untraceable)
	}
	if err := r.manifest.Write(r.dir.Path); err != nil {
		return nil, tracedir.CannotWrite(r.dir.Subject, "-o", err)
	}
	if r.job != nil && r.FindLast {
		r.barrier = r.job.EnterBarrier()
	}
	signals.ExpectLaunch()
	r.streams.Manifest = r.manifest
	r.manifest.Start = format.MonotonicNanos()
	return launch.Start(path, r.Command, environment)
}

// keepFilesOpen has the probe's streams, programs and libraries held open, and gives the plan its resolver. Without a
// socket to take them by, names come only from the files that still exist.
func (r *recording) keepFilesOpen() {
	r.plan.Resolver = symbol.NewResolver()
	r.plan.noSockets = launch.SocketsAreForbidden()
	if r.plan.noSockets {
		return
	}
	modules, err := openfiles.Listen(r.plan.StreamDir, r.streams)
	if err != nil {
		return
	}
	r.plan.Resolver.Held = modules.Files
	r.plan.Watchers = append(r.plan.Watchers, modules.Watch)
	r.plan.Cleanups = append(r.plan.Cleanups, modules.Close)
}

// supervise runs the watchers and forwards signals until the program has ended, and notes its status.
func (r *recording) supervise(program *os.Process, signals *launch.SignalForwarder) {
	r.manifest.PID = program.Pid
	ended := make(chan struct{})
	signals.ForwardTo(program, ended, r.spool.Hurry)
	r.spool.StartCopying()
	var background sync.WaitGroup
	background.Go(r.commit)
	defer background.Wait()
	running, stop := context.WithCancel(context.Background())
	defer stop()
	for _, watch := range append(r.plan.Watchers, r.streams.Watch) {
		background.Go(func() { watch(running) })
	}

	state, err := program.Wait()
	r.manifest.End = format.MonotonicNanos()
	close(ended)
	if err == nil {
		r.usage, _ = state.SysUsage().(*syscall.Rusage)
	}
	if err != nil {
		r.notice("cannot learn how %s ended: %v", r.Command[0], human.Cause(err))
		r.manifest.Status = launch.StatusFailed
	} else if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		r.manifest.Status, r.manifest.Signal = 128+int(status.Signal()), int(status.Signal())
	} else {
		r.manifest.Status = status.ExitStatus()
	}
}

// commit deletes the trace that this run replaces. It also says where a job's trace is, since a launcher may later
// kill the job without warning.
func (r *recording) commit() {
	r.dir.Commit()
	if err := r.job.Commit(); err != nil {
		r.notice("cannot replace the earlier trace in %s (%v): rank %d is in %s", r.dir.Subject, human.Cause(err), r.Rank.Number, r.dir.Name)
	} else if r.job != nil && r.job.Founded {
		r.notice("recording the job; read it with `holdup report %s`", human.ShellWord(r.dir.Subject))
	}
}

// streamDir is where the probe writes.
func (r *recording) streamDir() string {
	if r.spool != nil {
		return r.spool.Path
	}
	return r.dir.Path
}

func (r *recording) notice(message string, args ...any) {
	_, _ = fmt.Fprintf(r.Notices, "holdup: "+message+"\n", args...)
}

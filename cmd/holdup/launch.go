package main

import (
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"holdup/internal/record"
	"holdup/internal/record/launch"
	"holdup/internal/record/launcher"
)

// launchFeatures each add their flags to a command, and return what acts on them.
var launchFeatures = []func(*cobra.Command) record.Feature{
	functionFlags, func(*cobra.Command) record.Feature { return record.InjectNVTX }, gpuFlags, counterFlags, ioFlags, memoryFlags, boundFlags, wrapFlags,
}

// addLaunchFlags makes cmd a command that takes a program to record.
func addLaunchFlags(cmd *cobra.Command, options *record.Options) {
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.StringVarP(&options.Output, "output", "o", "", "write the trace to `DIR` (default holdup-PROGRAM-DATE-TIME.trace)")
	flags.BoolVar(&options.Force, "force", false, "replace an earlier trace in the output directory")
	flags.StringVar(&options.Spool, "spool", "",
		"record under the local `DIR` and copy to the output as the run goes (default on a network file system: $TMPDIR)")
	for _, addFlags := range launchFeatures {
		options.Features = append(options.Features, addFlags(cmd))
	}
	_ = cmd.MarkFlagDirname("output") // the flags exist
	_ = cmd.MarkFlagDirname("spool")
	cmd.DisableFlagsInUseLine = true
	cmd.SetFlagErrorFunc(launchUsageError)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return launchUsageError(cmd, errors.New("name the program to run, as in `"+cmd.CommandPath()+" -- ./app`"))
		}
		return nil
	}
}

// launchUsageError keeps holdup's own failure apart from the statuses that programs use.
func launchUsageError(cmd *cobra.Command, err error) error {
	return refuse(cmd, launch.StatusFailed, usageError(cmd, err))
}

func recordProgram(cmd *cobra.Command, options record.Options, command []string) (record.Trace, error) {
	// A reader that has closed standard error must not cost the trace, or the program's status.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	options.Command, options.Notices = command, cmd.ErrOrStderr()
	// A short run is finished before a collection would pay, and a report wants the usual pace again.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	if err := checkReach(command, options.Notices); err != nil {
		return record.Trace{}, refuse(cmd, launch.StatusFailed, err)
	}
	options.Rank = launcher.Identify(os.Getenv)
	trace, err := record.Record(options)
	if refused, ok := errors.AsType[*launch.ProgramError](err); ok {
		return trace, refuse(cmd, refused.Status, err)
	} else if err != nil {
		return trace, refuse(cmd, launch.StatusFailed, err)
	}
	return trace, nil
}

// refuse ends holdup before the launch. The ranks on a host give a reason that they share only once.
func refuse(cmd *cobra.Command, status int, reason error) error {
	launcher.Identify(os.Getenv).Once(reason.Error(), func() { cmd.PrintErrln("holdup:", reason) })
	return &exitError{status: status}
}

// endLike ends holdup with the program's status.
func endLike(trace record.Trace) error {
	if trace.Status == 0 {
		return nil
	}
	return &exitError{status: trace.Status}
}

package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"holdup/internal/distribute"
	"holdup/internal/export/part"
	"holdup/internal/record/launcher"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/report/text"
)

func newReportCommand() *cobra.Command {
	var options build.Options
	var span timeSpan
	var asJSON bool
	var show text.Options
	choice := part.All()
	cmd := &cobra.Command{
		Use:   "report [flags] [DIR]",
		Short: "Say what held a recorded program up",
		Long:  "Say which code kept the cores idle. Without DIR, take the newest trace in the current directory.",
		Example: `  holdup report
  holdup report --top-down
  holdup report --callers cache_insert
  holdup report --slowest 5 --from 2s --to 3s
  holdup report --process postgres
  holdup report --json app.trace
  srun holdup report job.trace`,
		Args:              atMostOneTrace,
		ValidArgsFunction: completeDirectory,
		RunE: func(cmd *cobra.Command, args []string) error {
			rank := launcher.Identify(os.Getenv)
			options.From, options.To, options.Choose = span.Begin, span.End, choice.Choose
			// Most of a large index holds no pointers, so collecting often costs little.
			debug.SetGCPercent(50)
			if rank.Number > 0 {
				assist(cmd, args, rank, options)
				return nil
			}
			if err := cmp.Or(span.check(), checkCores(options.Cores), checkSlowest(cmd, options.Slowest)); err != nil {
				return usageError(cmd, err)
			}
			dir, err := traceDirectory(cmd, args)
			if err != nil {
				return err
			}
			options.Progress = cmd.ErrOrStderr()
			answer, err := lead(cmd.Context(), dir, rank, options)
			if err != nil {
				return err
			}
			if !asJSON {
				show.Dir, show.Choice = dir, choice.Flags()
				show.Locks = options.AllObjects
				return text.Write(cmd.OutOrStdout(), answer, show)
			}
			return writeJSON(cmd.OutOrStdout(), answer)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&asJSON, "json", false, "print everything, as one JSON object")
	flags.BoolVar(&options.TopDown, "top-down", false, "show lost time and CPU time as a tree, from each command down through its calls")
	flags.BoolVar(&options.Lines, "profile", false, "show CPU time by function and line")
	flags.BoolVar(&options.AllObjects, "locks", false, "show every lock or other object that threads waited on")
	flags.BoolVar(&show.Threads, "threads", false, "show each thread's time working, waiting and blocked")
	flags.BoolVar(&show.Path, "path", false, "show the critical path, by function, region and thread")
	flags.BoolVar(&show.Ranks, "ranks", false, "show the ranks' balance, their cores, their calls and who sent to whom")
	flags.BoolVar(&show.Devices, "devices", false, "show each GPU's time, what kept it idle, and its kernels")
	flags.BoolVar(&show.Regions, "regions", false, "show the instrumented functions, annotations and wrapped calls")
	flags.BoolVar(&show.Tree, "tree", false, "show those regions as a call tree")
	flags.BoolVar(&show.Counters, "counters", false, "show the counters, by thread and by region")
	flags.BoolVar(&show.IO, "io", false, "show I/O by file and by code")
	flags.BoolVar(&show.Memory, "memory", false, "show the heap's curve, and what filled it at its peak")
	flags.StringVar(&options.Callers, "callers", "", "show who called `FUNCTION`, and who called those")
	flags.IntVar(&options.Slowest, "slowest", 0, "explain the `N` longest single waits")
	flags.Var(&choice.Processes, "process", "keep only the processes in `LIST`: pids, program names or parts of commands")
	flags.Var(&choice.Threads, "thread", "keep only the threads in `LIST`: numbers from 1 within each process, tids, names or start routines")
	flags.BoolVar(&options.AllPools, "all-pools", false, "count also the threads that had next to no work, and blame their waits")
	addExactFlag(cmd, &options.Exact)
	addCoresFlag(cmd, &options.Cores)
	span.addFlags(cmd)
	return cmd
}

// lead makes the report, with the help of the job's other ranks if there are any.
func lead(ctx context.Context, dir string, rank launcher.Rank, options build.Options) (*report.Report, error) {
	if !rank.InJob() {
		return build.FromDir(ctx, dir, options)
	}
	// The ranks' files must be removed, however the report ends.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	r, err := distribute.Lead(ctx, dir, rank, options)
	if ctx.Err() != nil {
		return nil, &exitError{status: 128 + int(syscall.SIGINT)}
	}
	return r, err
}

// assist is the part of all ranks but the first, which prints the report or says why there is none.
func assist(cmd *cobra.Command, args []string, rank launcher.Rank, options build.Options) {
	cmd.SetErr(io.Discard)
	if dir, err := traceDirectory(cmd, args); err == nil {
		distribute.Assist(cmd.Context(), dir, rank, options)
	}
}

func addExactFlag(cmd *cobra.Command, exact *bool) {
	cmd.Flags().BoolVar(exact, "exact", false, "blame every wait of a very dense trace, however long that takes")
}

func checkSlowest(cmd *cobra.Command, count int) error {
	if cmd.Flags().Changed("slowest") && (count < 1 || count > 1000) {
		return errors.New("--slowest must be from 1 to 1000")
	}
	return nil
}

// printReport prints the default report, as after a run.
func printReport(ctx context.Context, out io.Writer, dir string, options build.Options) error {
	options.Progress = out
	answer, err := build.FromDir(ctx, dir, options)
	if err != nil {
		return err
	}
	return text.Write(out, answer, text.Options{Dir: dir})
}

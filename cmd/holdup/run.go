package main

import (
	"github.com/spf13/cobra"

	"holdup/internal/human"
	"holdup/internal/record"
	"holdup/internal/report/build"
)

func newRunCommand() *cobra.Command {
	options := record.Options{FindLast: true}
	var reporting build.Options
	cmd := &cobra.Command{
		Use:   "run [flags] [--] PROGRAM [ARGUMENT...]",
		Short: "Run a program and say what held it up",
		Long: `Record a program, then print the report on standard error. The trace is kept.

holdup ends with the program's status, or 128+N after signal N. If the program does not start, the
status is 127 (not found), 126 (not executable) or 125 (holdup's own failure).`,
		Example: `  holdup run -- ./app --threads 8
  holdup run -- make -j8
  mpirun -n 4 holdup run -- ./app`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkCores(reporting.Cores); err != nil {
				return launchUsageError(cmd, err)
			}
			trace, err := recordProgram(cmd, options, args)
			if err != nil {
				return err
			}
			if !trace.Last {
				return endLike(trace)
			}
			// From here on, Ctrl-C and SIGTERM end holdup as they end any program.
			if trace.Interrupted {
				cmd.PrintErrf("holdup: interrupted; read the trace with `holdup report %s`\n", human.ShellWord(trace.Dir))
			} else if len(trace.Streams) == 0 && trace.Job == "" {
				printWarnings(cmd, trace.Warnings...) // they are all that there is to report
			} else if err := printReport(cmd.Context(), cmd.ErrOrStderr(), trace.Dir, reporting); err != nil {
				printWarnings(cmd, trace.Warnings...)
				cmd.PrintErrf("holdup: the trace is in %s, but its report failed: %v\n", trace.Dir, err)
			}
			return endLike(trace)
		},
	}
	addLaunchFlags(cmd, &options)
	addExactFlag(cmd, &reporting.Exact)
	addCoresFlag(cmd, &reporting.Cores)
	return cmd
}

package main

import (
	"syscall"

	"github.com/spf13/cobra"

	"holdup/internal/human"
	"holdup/internal/record"
)

func newRecordCommand() *cobra.Command {
	var options record.Options
	cmd := &cobra.Command{
		Use:   "record [flags] [--] PROGRAM [ARGUMENT...]",
		Short: "Run a program and write its trace",
		Long: `Run a program and write its trace to a directory.

holdup ends with the program's status, or 128+N after signal N. If the program does not start, the
status is 127 (not found), 126 (not executable) or 125 (holdup's own failure).`,
		Example: `  holdup record -o before.trace -- ./app --threads 8
  mpirun -n 64 holdup record -o job.trace -- ./app`,
		RunE: func(cmd *cobra.Command, args []string) error {
			trace, err := recordProgram(cmd, options, args)
			if err != nil {
				return err
			}
			if trace.First {
				printWarnings(cmd, trace.Warnings...) // the report has those of other ranks
			}
			if trace.StoppedEarly {
				printWarnings(cmd, "the recording stopped before the program ended; the report says why")
			}
			if syscall.Signal(trace.Signal) == syscall.SIGSYS {
				printWarnings(cmd, "the program died of SIGSYS, and tracing may be why: its seccomp filter may forbid the probe's system calls")
			}
			if trace.Job == "" {
				cmd.PrintErrf("holdup: recorded; read it with `holdup report %s`\n", human.ShellWord(trace.Dir))
			}
			return endLike(trace)
		},
	}
	addLaunchFlags(cmd, &options)
	return cmd
}

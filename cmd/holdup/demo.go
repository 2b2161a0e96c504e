package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"holdup/internal/record/demo"
	"holdup/internal/report/build"
)

func newDemoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Trace a built-in example with a real bottleneck",
		Long: `Compile a small threaded C program, trace it and print the report.
The trace and the program's source stay in a new directory in the current one.`,
		Args:              noArguments,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			trace, err := demo.Record(cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			cmd.PrintErrf("holdup: the example's source is %s; a CPU profile of it would blame render_tile\n\n",
				filepath.Join(trace.Dir, demo.Source))
			if err := printReport(cmd.Context(), cmd.OutOrStdout(), trace.Dir, build.Options{}); err != nil {
				return fmt.Errorf("the trace is in %s, but its report failed: %w", trace.Dir, err)
			}
			return endLike(trace)
		},
	}
}

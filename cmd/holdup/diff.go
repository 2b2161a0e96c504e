package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"holdup/internal/diff"
	"holdup/internal/human"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/report/text"
)

// regressionStatus differs from 1, which says that the traces could not be compared.
const regressionStatus = 2

func newDiffCommand() *cobra.Command {
	options := build.Options{NoSavings: true}
	var asJSON bool
	var limit percentFlag
	cmd := &cobra.Command{
		Use:   "diff [flags] A B",
		Short: "Say what changed between two traces",
		Long:  "Say what changed from trace A to trace B in time, loss, blame and efficiency, or what stopped scaling if they differ in threads or ranks.",
		Example: `  holdup diff before.trace after.trace
  holdup diff --fail-above 5% main.trace branch.trace`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return usageError(cmd, fmt.Errorf("name two traces, not %d", len(args)))
			}
			return nil
		},
		ValidArgsFunction: completeDirectory,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkCores(options.Cores); err != nil {
				return usageError(cmd, err)
			}
			options.Progress = cmd.ErrOrStderr()
			options.Exact = true // A change may be smaller than an estimate's error.
			var reports [2]*report.Report
			for i, dir := range args {
				var err error
				if reports[i], err = build.FromDir(cmd.Context(), dir, options); err != nil {
					return err
				}
			}
			changes := diff.Compare(reports[0], reports[1])
			var err error
			if asJSON {
				err = writeJSON(cmd.OutOrStdout(), changes)
			} else {
				err = text.WriteDiff(cmd.OutOrStdout(), changes, args[0], args[1])
			}
			if err == nil && cmd.Flags().Changed("fail-above") {
				err = checkRegression(changes, float64(limit))
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print everything, as one JSON object")
	cmd.Flags().Var(&limit, "fail-above", "exit with status 2 if B took more than `P%` longer than A")
	addCoresFlag(cmd, &options.Cores)
	return cmd
}

func checkRegression(changes *diff.Diff, limit float64) error {
	if !changes.A.Ended || !changes.B.Ended {
		return errors.New("--fail-above cannot judge a program that was killed, still runs or was not seen to end: record it to its end")
	}
	if changes.A.Status != changes.B.Status {
		return errors.New("--fail-above cannot judge programs that exited with different statuses: record the one that failed again")
	}
	if growth := 100 * changes.Wall.Growth(); growth > limit {
		return &exitError{regressionStatus, fmt.Errorf("run B took %.1f%% longer than A (%s more), which is above %g%%", growth, human.Seconds(changes.Wall.Delta), limit)}
	}
	return nil
}

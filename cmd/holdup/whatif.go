package main

import (
	"cmp"
	"errors"
	"runtime/debug"

	"github.com/spf13/cobra"

	"holdup/internal/index"
	"holdup/internal/report/text"
	"holdup/internal/whatif"
)

func newWhatIfCommand() *cobra.Command {
	var changes whatif.Changes
	var cuts []string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "whatif [flags] [DIR]",
		Short: "Say how long the run would take after a change",
		Long:  "Replay a recorded run's dependencies with some changes. Without DIR, take the newest trace in the current directory.",
		Example: `  holdup whatif --cut refine_mesh=50%
  holdup whatif --balance solve --no-lock cache_lock
  holdup whatif --ideal-network --json job.trace`,
		Args:              atMostOneTrace,
		ValidArgsFunction: completeDirectory,
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, each := range cuts {
				cut, err := whatif.ParseCut(each)
				if err != nil {
					return usageError(cmd, err)
				}
				changes.Cuts = append(changes.Cuts, cut)
			}
			if err := checkReplayCores(changes.Cores); err != nil {
				return usageError(cmd, err)
			}
			// Most of a large index holds no pointers, so collecting often costs little.
			debug.SetGCPercent(50)
			dir, err := traceDirectory(cmd, args)
			if err != nil {
				return err
			}
			ix, err := index.Open(cmd.Context(), dir, index.Options{Progress: cmd.ErrOrStderr()})
			if err != nil {
				return err
			}
			predictor := whatif.New(ix, cmd.ErrOrStderr())
			answer, err := predictor.Predict(changes)
			if err = cmp.Or(predictor.Close(), ix.Close(), err); err != nil {
				return err
			}
			if asJSON {
				return writeJSON(cmd.OutOrStdout(), answer)
			}
			return text.WritePrediction(cmd.OutOrStdout(), answer, dir)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&cuts, "cut", nil, "make a cause, function, region or command take less time, with all that it calls: `NAME=P%` (repeats)")
	flags.StringArrayVar(&changes.Balance, "balance", nil, "even out the work of the cause or parallel region, or before the barrier or collective, of this `NAME` (repeats)")
	flags.StringArrayVar(&changes.NoLock, "no-lock", nil, "let nobody wait for the lock of this `NAME`, or for the locks that the cause of that name holds (repeats)")
	flags.StringArrayVar(&changes.NoSpin, "no-spin", nil, "let nobody wait in the spin loop of this function or line: `NAME` (repeats)")
	flags.StringArrayVar(&changes.Remove, "remove", nil, "take away the CPU time of contention, page-faults or runtime: `KIND`, or KIND=FUNCTION for one row of the report (repeats)")
	flags.BoolVar(&changes.IdealNetwork, "ideal-network", false, "let MPI's transfers take no time")
	flags.Float64Var(&changes.Cores, "cores", 0, "give each host `N` cores (default: those that the run could use)")
	flags.BoolVar(&asJSON, "json", false, "print everything, as one JSON object")
	return cmd
}

func checkReplayCores(cores float64) error {
	const fewest = 0.01 // a cgroup's smallest quota
	if cores > 0 && cores < fewest {
		return errors.New("--cores must be at least 0.01")
	}
	return checkCores(cores)
}

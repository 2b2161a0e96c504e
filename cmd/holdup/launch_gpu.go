package main

import (
	"github.com/spf13/cobra"

	"holdup/internal/record"
)

func gpuFlags(cmd *cobra.Command) record.Feature {
	mode := cmd.Flags().String("gpu", record.GPUAll, "time a GPU's kernels in this `MODE`: all, windows (only some, while launches come fast) or off")
	modes := []string{record.GPUAll, record.GPUWindows, record.GPUOff}
	_ = cmd.RegisterFlagCompletionFunc("gpu", cobra.FixedCompletions(modes, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return func(l *record.Launch) error { return record.InjectCUDA(*mode)(l) }
}

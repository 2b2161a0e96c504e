package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"holdup/internal/record"
	"holdup/internal/record/counters"
	"holdup/internal/record/probebuild"
)

func counterFlags(cmd *cobra.Command) record.Feature {
	names := cmd.Flags().StringSlice("counters", nil, "count the events in this `LIST`, such as cycles,instructions,page-faults")
	edges := cmd.Flags().StringSlice("counters-at", []string{"functions", "annotations", "openmp", "mpi"},
		"read counters at these `EDGES`, or none, besides each thread's start and end")
	_ = cmd.RegisterFlagCompletionFunc("counters", cobra.FixedCompletions(counters.Names(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return func(l *record.Launch) error {
		if len(*names) == 0 {
			return needsFlag(cmd, "counters-at", "--counters")
		}
		where, err := counters.Edges(*edges)
		if err != nil {
			return err
		}
		setting, warnings, err := counters.Plan(*names)
		l.Settings["counters"], l.Settings["counter-edges"] = setting, where
		l.Warnings = append(l.Warnings, warnings...)
		return err
	}
}

func ioFlags(cmd *cobra.Command) record.Feature {
	wanted := cmd.Flags().Bool("io", false, "count the bytes, calls and time of I/O, by file and by calling code")
	return func(l *record.Launch) error {
		if *wanted {
			l.Settings["io"] = "1"
		}
		return nil
	}
}

func memoryFlags(cmd *cobra.Command) record.Feature {
	const largestStep = 1 << 30
	wanted := cmd.Flags().Bool("memory", false, "sample the heap: its curve, its peak and the time in the allocator")
	step := sizeFlag(128 << 10)
	cmd.Flags().Var(&step, "memory-step", "take one sample in each `SIZE` that is allocated; 1 records every block")
	cmd.Flags().Lookup("memory-step").DefValue = "128K"
	return func(l *record.Launch) error {
		if !*wanted {
			return needsFlag(cmd, "memory-step", "--memory")
		}
		if step == 0 || step > largestStep {
			return fmt.Errorf("--memory-step is %d: give a number of bytes from 1 to %d", step, largestStep)
		}
		library, err := probebuild.MemoryLibrary(l.Notices)
		l.Preload, l.Settings["heap-step"] = append(l.Preload, library), step.String()
		return err
	}
}

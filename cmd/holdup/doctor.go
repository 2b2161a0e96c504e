package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"holdup/internal/record/doctor"
)

func newDoctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check what works on this machine",
		Long: `Try the compiler, the probe, a short recording, CUDA, the clock, the cores, the disk and debuginfod.
The status is 1 if recording cannot work.`,
		Args:              noArguments,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			for _, found := range doctor.Examine(cmd.ErrOrStderr()) {
				_, _ = fmt.Fprintf(cmd.OutOrStdout(), "%-5s %-11s %s\n", found.Verdict, found.Topic, found.Text)
				if found.Verdict == doctor.Failure {
					err = errors.New("recording cannot work until the lines marked FAIL are mended")
				}
			}
			return err
		},
	}
}

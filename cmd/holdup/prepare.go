package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"holdup/internal/record/probebuild"
)

func newPrepareCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "prepare",
		Short: "Build the probe ahead of a job, and print its path",
		Long: `Build the library that holdup loads into programs, and print its path. The smaller one for
--memory is built too.

The first recording builds it anyway. Prepare it where there is a compiler if the job will run where
there is none. The compiler is $HOLDUP_CC, or else gcc, or else cc. A libholdup.so beside the holdup
binary, or in ../lib/holdup from there, is used instead of building one.`,
		Args:              noArguments,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			library, err := probebuild.Library(cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			if _, err := probebuild.MemoryLibrary(cmd.ErrOrStderr()); err != nil {
				cmd.PrintErrln("holdup: warning:", err) // all else works without it
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), library)
			return err
		},
	}
}

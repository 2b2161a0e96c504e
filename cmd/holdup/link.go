package main

import (
	"errors"
	"fmt"

	"holdup/internal/record/launch"
	"holdup/internal/record/probebuild"

	"github.com/spf13/cobra"
)

func newLinkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "link [--] COMPILER [ARGUMENT...]",
		Short: "Link a static program so that it can be traced",
		Long: `Run the command that links a program, adding the probe to it.

A static program needs this, and so does one that takes its OpenMP runtime from an archive. Trace the
result with ` + "`holdup run`" + `. Run alone, it records nothing and behaves as before.

holdup ends with the command's status. If the command does not start, the status is 127 (not found),
126 (not executable) or 125 (holdup's own failure).`,
		Example:               "  holdup link -- cc -static -fopenmp -o app main.o solver.o\n  holdup run -- ./app",
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return launchUsageError(cmd, errors.New("give the command that links the program, as in `holdup link -- cc -static -o app main.o`"))
			}
			err := probebuild.Link(args, cmd.ErrOrStderr())
			if refused, ok := errors.AsType[*launch.ProgramError](err); ok {
				return &exitError{refused.Status, err}
			}
			return &exitError{launch.StatusFailed, fmt.Errorf("cannot link: %w", err)}
		},
	}
	cmd.Flags().SetInterspersed(false)
	cmd.SetFlagErrorFunc(launchUsageError)
	return cmd
}

package main

import (
	"time"

	"github.com/spf13/cobra"

	"holdup/internal/record/control"
)

// newControlCommand makes pause and resume.
func newControlCommand(request control.Request, short string) *cobra.Command {
	return &cobra.Command{
		Use:               string(request) + " [DIR]",
		Short:             short,
		Long:              short + ", with all of its processes and ranks. The program gets no signal.\nWithout DIR, take the newest trace in the current directory.",
		Example:           "  holdup " + string(request) + " app.trace",
		Args:              atMostOneTrace,
		ValidArgsFunction: completeDirectory,
		RunE: func(cmd *cobra.Command, args []string) error {
			const patience = 10 * time.Second
			dir, err := traceDirectory(cmd, args)
			if err != nil {
				return err
			}
			return request.Send(dir, patience)
		},
	}
}

package main

import (
	"github.com/spf13/cobra"

	"holdup/internal/record/spool"
)

// newFinishSpoolCommand is run by holdup itself, after a recorder with a spool was killed.
func newFinishSpoolCommand() *cobra.Command {
	return &cobra.Command{
		Use:    spool.FinishCommand + " SPOOL DIR",
		Hidden: true,
		Args:   cobra.ExactArgs(2),
		RunE:   func(_ *cobra.Command, args []string) error { return spool.Finish(args[0], args[1]) },
	}
}

package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"
)

func newReportCommand() *cobra.Command { return &cobra.Command{Use: "report"} }

func printReport(io.Writer, string, float64) error { return errors.ErrUnsupported }

package main

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"holdup/internal/dump"
	"holdup/internal/format"
)

func newDumpCommand() *cobra.Command {
	var options dump.Options
	var span timeSpan
	var raw bool
	cmd := &cobra.Command{
		Use:   "dump [flags] [DIR]",
		Short: "List a trace's events in time order",
		Long: `List the events of all threads in time order, one a line: seconds since the start, pid/tid
(rank:pid/tid in MPI), the event and its arguments. Without DIR, take the newest trace in the
current directory.`,
		Example: `  holdup dump --from 1.5s --to 1.6s
  holdup dump --json app.trace
  holdup dump --raw app.trace/node1-4242-0.packed`,
		Args:              atMostOneTrace,
		ValidArgsFunction: completeDirectory,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := cmp.Or(span.check(), excludesFlags(cmd, "raw", "json", "from", "to")); err != nil {
				return usageError(cmd, err)
			}
			path, err := traceDirectory(cmd, args)
			if err != nil {
				return err
			}
			var warnings []string
			options.Within = span.interval()
			if raw {
				warnings, err = dumpRaw(cmd, path)
			} else {
				warnings, err = dump.Write(cmd.Context(), cmd.OutOrStdout(), path, options)
			}
			printWarnings(cmd, warnings...)
			return err
		},
	}
	cmd.Flags().BoolVar(&options.JSON, "json", false, "print one JSON object a line, with whole stacks")
	cmd.Flags().BoolVar(&raw, "raw", false, "print one stream's file as it is stored, with its definitions")
	span.addFlags(cmd)
	return cmd
}

// dumpRaw takes a stream, or a trace that has only one.
func dumpRaw(cmd *cobra.Command, path string) ([]string, error) {
	if streams, err := format.Streams(path); err == nil {
		if len(streams) != 1 {
			return nil, fmt.Errorf("%s has %d streams: give --raw the file of one", path, len(streams))
		}
		path = streams[0]
	} else if target, err := filepath.EvalSymlinks(path); err == nil { // a link that the user names is not the trace's
		path = target
	}
	return dump.WriteRaw(cmd.OutOrStdout(), path)
}

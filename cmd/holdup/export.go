package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"holdup/internal/export"
	"holdup/internal/export/chrome"
	"holdup/internal/export/ctf"
	"holdup/internal/export/otf2"
	"holdup/internal/export/paje"
	"holdup/internal/export/paraver"
	"holdup/internal/export/part"
	"holdup/internal/export/perfetto"
	"holdup/internal/export/profile"
	"holdup/internal/export/table"
	outfile "holdup/internal/output"
)

var exportFormats = []export.Format{
	perfetto.Format,
	chrome.Format,
	paraver.Format,
	otf2.Format,
	ctf.Format,
	paje.Format,
	profile.Pprof,
	profile.Folded,
	table.Parquet,
	table.CSV,
}

func newExportCommand() *cobra.Command {
	var request export.Request
	var span timeSpan
	kept := part.Whole()
	var name string
	cmd := &cobra.Command{
		Use:   "export [flags] -o PATH [DIR]",
		Short: "Write a trace in another tool's format",
		Long: `Write a trace in another tool's format. Without --format, that follows from PATH's extension.
Without DIR, take the newest trace in the current directory.

` + describeFormats(),
		Example: `  holdup export -o app.pftrace
  holdup export -o part.prv --ranks 0-3,8 --from 2s --to 3s job.trace
  holdup export --format parquet -o tables
  holdup export --format folded --only lost -o - | flamegraph.pl > lost.svg`,
		Args:              atMostOneTrace,
		ValidArgsFunction: completeDirectory,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if request.Format, err = chooseFormat(name, request.Path); err == nil {
				err = cmp.Or(checkExport(&request), span.check())
			}
			if err != nil {
				return usageError(cmd, err)
			}
			if request.Dir, err = traceDirectory(cmd, args); err != nil {
				return err
			}
			kept.Within = span.Interval
			request.Select = kept.Select
			request.Stdout = cmd.OutOrStdout()
			request.Stderr = cmd.ErrOrStderr()
			if request.Path == export.Standard && term.IsTerminal(syscall.Stdout) {
				request.Stderr = nil // A bar would mix with the output.
			}
			return runExport(cmd, request)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&request.Path, "output", "o", "", "write to `PATH`, or with - to the standard output")
	flags.StringVar(&name, "format", "", "write the format `NAME`")
	flags.StringVar(&request.Only, "only", "", "write one `PART`: a table of parquet or csv, or a measure of pprof or folded")
	flags.BoolVar(&request.Force, "force", false, "replace a file, or the directory of an earlier export")
	span.addFlags(cmd)
	flags.Var(&kept.Ranks, "ranks", "keep only the ranks in `LIST`, such as 0-3,8, and the processes that they start")
	flags.Var(&kept.Threads, "threads", "keep only the threads in `LIST`: numbers from 1 within each process, tids or names")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formatNames(), cobra.ShellCompDirectiveNoFileComp)) // The flag exists.
	return cmd
}

func runExport(cmd *cobra.Command, request export.Request) error {
	debug.SetGCPercent(25) // The heap is mostly blocks without pointers, which cost the collector little.
	ctx := cmd.Context()
	if request.Path != export.Standard {
		var stop func()
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
	}
	warnings, err := export.Run(ctx, request)
	printWarnings(cmd, warnings...)
	if errors.Is(err, outfile.ErrInterrupted) {
		return &exitError{status: 128 + int(syscall.SIGINT), cause: err}
	}
	return err
}

func formatNames() (names []string) {
	for _, f := range exportFormats {
		names = append(names, f.Name)
	}
	return names
}

func describeFormats() string {
	text := "Formats:"
	for _, f := range exportFormats {
		text += fmt.Sprintf("\n  %-9s %s", f.Name, strings.Join(f.Extensions, " "))
		if len(f.Parts) > 0 {
			text += "  (--only " + strings.Join(f.Parts, ", ") + ")"
		}
	}
	return text
}

func chooseFormat(name, path string) (export.Format, error) {
	if path == "" {
		return export.Format{}, errors.New("say where to write, as in -o app.pftrace")
	}
	file := strings.ToLower(strings.TrimRight(path, "/"))
	for _, f := range exportFormats {
		named := strings.EqualFold(name, f.Name) || slices.Contains(f.Extensions, "."+strings.TrimPrefix(strings.ToLower(name), "."))
		if named || name == "" && slices.ContainsFunc(f.Extensions, func(ending string) bool { return strings.HasSuffix(file, ending) }) {
			return f, nil
		}
	}
	problem := fmt.Sprintf("there is no format %q", name)
	if name == "" {
		problem = fmt.Sprintf("%q has no extension that says the format", path)
	}
	return export.Format{}, fmt.Errorf("%s; give --format one of %s", problem, strings.Join(formatNames(), ", "))
}

func checkExport(request *export.Request) error {
	f := request.Format
	request.Only = strings.ToLower(request.Only)
	switch {
	case request.Only != "" && len(f.Parts) == 0:
		return fmt.Errorf("%s has no parts for --only to choose from", f.Name)
	case request.Only != "" && !slices.Contains(f.Parts, request.Only):
		return fmt.Errorf("%s has no part %q; give --only one of %s", f.Name, request.Only, strings.Join(f.Parts, ", "))
	case request.Path == export.Standard && f.IsBinary && term.IsTerminal(syscall.Stdout):
		return fmt.Errorf("%s is not text, so send it to a file or a pipe", f.Name)
	}
	return nil
}

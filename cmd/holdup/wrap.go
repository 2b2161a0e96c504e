package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"holdup/internal/record"
	"holdup/internal/wrap"
)

func addWrapFlags(cmd *cobra.Command) record.Feature {
	var options wrap.Options
	cmd.Flags().StringArrayVar(&options.Patterns, "wrap", nil,
		"record each call of a shared library's functions, given as `LIBRARY:FUNCTION` with wildcards, or as @FILE (repeatable)")
	cmd.Flags().StringArrayVar(&options.Modules, "module", nil,
		"wrap the functions that a TOML or EZTrace .tpl `FILE` describes (repeatable)")
	_ = cmd.MarkFlagFilename("module", "toml", "tpl") // the flag exists
	return options.Prepare
}

func newModuleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "module",
		Short: "Describe what a library's functions mean",
		Long: "A module is a TOML file for `holdup run --module`. It names a library's functions, the values to record,\n" +
			"and the role of each call, so that a library's own locks are blamed as mutexes are:\n\n" +
			"library = \"libtable.so*\"\n\n" + wrap.RolesExample,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newModuleNewCommand())
	return cmd
}

func newModuleNewCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:     "new LIBRARY",
		Short:   "Write a module that lists a library's functions",
		Example: "  holdup module new libz.so.1\n  holdup run --module libz.toml -- pigz FILE",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usageError(cmd, errors.New("name one shared library, as in `holdup module new libz.so.1`"))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			text, stem, err := wrap.Starter(args[0])
			if err != nil {
				return err
			}
			if output == "-" {
				_, err = fmt.Fprint(cmd.OutOrStdout(), text)
				return err
			}
			path := cmp.Or(output, stem+".toml")
			if err := writeNewModule(path, text); err != nil {
				return err
			}
			cmd.PrintErrf("holdup: wrote %s; edit it, then try `holdup run --module %s -- PROGRAM`\n", path, path)
			return nil
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to `FILE`, or - for standard output (default LIBRARY.toml)")
	return cmd
}

func writeNewModule(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already: remove it, or name another file with -o", path)
	} else if err == nil {
		_, err = file.WriteString(text)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot write the module: %w: name another file with -o", err)
	}
	return nil
}

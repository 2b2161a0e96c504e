package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"holdup/internal/record/probecache"
)

func newFlagsCommand() *cobra.Command {
	var link bool
	var linker string
	cmd := &cobra.Command{
		Use:   "flags --link",
		Short: "Print the flags that link the probe into a program",
		Long: `Print, for a build system, the flags that ` + "`holdup link`" + ` adds to a link command.

Put them before the libraries, as in LDFLAGS. They name files in holdup's cache, so ask for them at
each build.`,
		Example:           `  make LDFLAGS="-static $(holdup flags --link)"`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !link {
				return usageError(cmd, errors.New("say which flags to print, as in `holdup flags --link`"))
			}
			if !slices.Contains(probecache.Linkers, probecache.Linker(linker)) {
				return usageError(cmd, fmt.Errorf("the linker %q is not one of %v", linker, probecache.Linkers))
			}
			flags, err := probecache.LinkFlags(probecache.Linker(linker), cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), strings.Join(flags, " "))
			return err
		},
	}
	cmd.Flags().BoolVar(&link, "link", false, "print the flags for the command that links a program")
	cmd.Flags().StringVar(&linker, "linker", string(probecache.GNULinker), "the `NAME` that the build gives to -fuse-ld")
	return cmd
}

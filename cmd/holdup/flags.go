package main

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"holdup/include"
	"holdup/internal/record/probebuild"
)

// flagsRequest says what a build needs.
type flagsRequest struct {
	link, fortran, eztrace, extrae bool
	linker                         string
}

func newFlagsCommand() *cobra.Command {
	var request flagsRequest
	cmd := &cobra.Command{
		Use:   "flags",
		Short: "Print the flags that a program's build needs",
		Long: `Print the include path of holdup.h, holdup's own API. It needs nothing linked.

With --link, print instead the flags that ` + "`holdup link`" + ` adds to a link command. Put those before the
libraries, as in LDFLAGS. All flags name files in holdup's cache, so ask for them at each build.`,
		Example: `  cc $(holdup flags) -o app app.c
  gfortran $(holdup flags --fortran) -o app app.f90
  cc -o app app.c $(holdup flags --extrae)
  make LDFLAGS="-static $(holdup flags --link)"`,
		Args:              noArguments,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := request.check(cmd); err != nil {
				return usageError(cmd, err)
			}
			flags, err := request.flags(cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), strings.Join(flags, " "))
			return err
		},
	}
	cmd.Flags().BoolVar(&request.fortran, "fortran", false, "print the Fortran sources to compile before the program's")
	cmd.Flags().BoolVar(&request.eztrace, "eztrace", false, "add EZTrace's calls, for a program that is built without EZTrace")
	cmd.Flags().BoolVar(&request.extrae, "extrae", false, "print the flags that compile and link against Extrae's API without Extrae, in C or Fortran")
	cmd.Flags().BoolVar(&request.link, "link", false, "print the flags for the command that links a program")
	cmd.Flags().StringVar(&request.linker, "linker", string(probebuild.GNULinker), "the `NAME` that the build gives to -fuse-ld")
	return cmd
}

func (r flagsRequest) check(cmd *cobra.Command) error {
	if !slices.Contains(probebuild.Linkers, probebuild.Linker(r.linker)) {
		return fmt.Errorf("the linker %q is not one of %v", r.linker, probebuild.Linkers)
	}
	if r.link {
		return excludesFlags(cmd, "link", "fortran", "eztrace", "extrae")
	}
	return cmp.Or(needsFlag(cmd, "linker", "--link"), excludesFlags(cmd, "eztrace", "extrae"))
}

func (r flagsRequest) flags(notices io.Writer) ([]string, error) {
	if r.link {
		return probebuild.LinkFlags(probebuild.Linker(r.linker), notices)
	}
	if r.extrae {
		return probebuild.ExtraeFlags()
	}
	dir, err := probebuild.IncludeDir()
	switch {
	case r.fortran && r.eztrace:
		return []string{filepath.Join(dir, include.FortranModule), filepath.Join(dir, include.EZTraceFortran)}, err
	case r.fortran:
		return []string{filepath.Join(dir, include.FortranModule)}, err
	case r.eztrace:
		return []string{"-I" + dir, "-I" + filepath.Join(dir, include.EZTraceFolder)}, err
	}
	return []string{"-I" + dir}, err
}

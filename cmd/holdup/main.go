// Holdup runs a parallel program and says which code kept its cores idle.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"holdup/internal/format/spec"
	"holdup/internal/human"
	"holdup/internal/record/control"
)

// version is set by a release build, with -ldflags "-X main.version=1.2.3".
var version string

// packagingCommands are those of a build with the tag man.
var packagingCommands []*cobra.Command

func main() {
	cobra.EnableCommandSorting = false
	root := newRootCommand()
	err := root.Execute()
	if err == nil {
		return
	}
	exit, ok := errors.AsType[*exitError](err)
	if !ok {
		exit = &exitError{status: 1, cause: err}
	}
	if exit.cause != nil {
		root.PrintErrln("holdup:", human.PlainLines(exit.cause.Error()))
	}
	os.Exit(exit.status)
}

// exitError ends holdup with a status of its own. Without a cause, there is nothing more to say.
type exitError struct {
	status int
	cause  error
}

func (e *exitError) Error() string { return fmt.Sprintf("status %d: %v", e.status, e.cause) }

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "holdup",
		Short: "Find the code that keeps a parallel program's cores idle",
		Long: `holdup runs an unmodified parallel program and says which code kept its cores idle.
It needs no rebuild, no root and no configuration.`,
		Example: `  holdup demo
  holdup run -- ./app --threads 8
  mpirun -n 4 holdup run -- ./app
  holdup view`,
		Version:       fmt.Sprintf("%s (trace format %d)", buildVersion(), spec.Version),
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          cobra.ArbitraryArgs,
		RunE:          needsSubcommand,
	}
	root.SetVersionTemplate("holdup {{.Version}}\n")
	root.SetFlagErrorFunc(usageError)
	root.Flags().SetInterspersed(false)
	root.DisableFlagsInUseLine = true
	addGroup(root, "Record:", newRunCommand(), newRecordCommand(),
		newControlCommand(control.Pause, "Pause a running recording"), newControlCommand(control.Resume, "Resume a paused recording"))
	addGroup(root, "Read a trace:", newReportCommand(), newViewCommand(), newWhatIfCommand(), newDiffCommand(), newExportCommand(), newDumpCommand())
	addGroup(root, "Set up:", newDemoCommand(), newDoctorCommand(), newPrepareCommand(), newFlagsCommand(), newLinkCommand(), newModuleCommand())
	root.AddCommand(newFinishSpoolCommand())
	root.AddCommand(packagingCommands...)
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
	}
	root.AddCommand(commands...)
}

func printWarnings(cmd *cobra.Command, warnings ...string) {
	for _, warning := range warnings {
		cmd.PrintErrln("holdup: warning:", human.Plain(warning))
	}
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

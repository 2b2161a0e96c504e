package main

import (
	"fmt"
	"io"
	"os"

	"holdup/internal/human"
	"holdup/internal/record/launcher"
	"holdup/internal/record/probebuild"
)

// checkReach refuses a command whose program would run where the probe cannot follow, since the
// whole run would be spent on a trace of the launcher.
func checkReach(command []string, notices io.Writer) error {
	self := launcher.Holdup{Words: os.Args[:max(1, len(os.Args)-len(command))]}
	if last := len(self.Words) - 1; last > 0 && self.Words[last] == "--" {
		self.Words = self.Words[:last]
	}
	self.Binary, _ = os.Executable()
	self.Directory, _ = os.Getwd()
	self.Probe = func() string {
		library, _ := probebuild.Library(notices) // the container may have a compiler
		return library
	}
	where, better := launcher.Inside(command, self, os.Getenv)
	if better == nil {
		return nil
	}
	return fmt.Errorf("%s starts the program %s, where holdup cannot follow it. Put holdup inside:\n\n  %s\n\nTo trace %[1]s itself, put `env` before it",
		command[0], where, human.ShellLine(better))
}

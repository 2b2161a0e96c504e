package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"holdup/internal/format"
)

// traceDirectory returns the trace that args name, or else the newest in the current directory.
func traceDirectory(cmd *cobra.Command, args []string) (string, error) {
	if len(args) > 0 {
		return args[0], nil
	}
	entries, err := os.ReadDir(".")
	if err != nil {
		return "", fmt.Errorf("cannot look for a trace in the current directory (%w): name one, as in `%s DIR`", err, cmd.CommandPath())
	}
	var newest string
	var newestTime time.Time
	for _, entry := range entries {
		info, err := os.Stat(filepath.Join(entry.Name(), format.ManifestName))
		if err == nil && (newest == "" || !info.ModTime().Before(newestTime)) && isTrace(entry.Name()) {
			newest, newestTime = entry.Name(), info.ModTime()
		}
	}
	if newest == "" {
		return "", fmt.Errorf("there is no trace in the current directory: make one with `holdup record -- PROGRAM`, or name one, as in `%s DIR`",
			cmd.CommandPath())
	}
	cmd.PrintErrf("holdup: reading %s, the newest trace here\n", newest)
	return newest, nil
}

// isTrace passes over another program's run.json, but not over a trace whose own is damaged.
func isTrace(dir string) bool {
	manifest, err := format.ReadManifest(dir)
	return manifest.Format > 0 || err != nil && !errors.Is(err, os.ErrPermission)
}

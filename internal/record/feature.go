package record

import (
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	"holdup/internal/record/launch"
	"holdup/internal/record/openfiles"
	"holdup/internal/symbol"
)

// settingsVariable gives the probe a line KEY=VALUE for each setting.
const settingsVariable = "HOLDUP_SETTINGS"

// Feature prepares something that a flag asked for. An error stops the launch.
type Feature func(*Launch) error

// Launch is what a feature may look at and add to, before the program starts.
type Launch struct {
	// Program is the file to run, and Probe the probe's library.
	Program, Probe string
	// Dir is the trace, and StreamDir where the probe writes. Both are absolute.
	Dir, StreamDir string
	Notices        io.Writer
	// Resolver reads the program's files, even those that it deletes.
	Resolver *symbol.Resolver
	// Keeper holds the trace's files open, in case the program deletes them.
	Keeper *openfiles.StreamKeeper
	// Rank is this recorder's place among the Ranks that share the trace. Those are 0 if that is not known.
	Rank, Ranks int

	// Settings go to the probe. A value has no newline.
	Settings map[string]string
	// Preload lists libraries to load after the probe.
	Preload []string
	// Injections lists the variables that name the probe, for runtimes that load their tool by its path.
	Injections []string
	// Warnings are kept in the trace, and make it incomplete.
	Warnings []string
	// Watchers each run beside the program, until the context ends with it.
	Watchers []func(context.Context)
	// Finishers get the program's raw streams once it has ended, and return warnings.
	Finishers []func(streams []string) []string
	// Dropped is set by a finisher if old events, and perhaps whole streams, were dropped to make room.
	Dropped bool
	// Cleanups run after the finishers, or when the launch fails.
	Cleanups []func()

	// noSockets says that the probe must not try to hand files over.
	noSockets bool
}

func (l *Launch) clean() {
	for _, cleanup := range l.Cleanups {
		cleanup()
	}
}

func (l *Launch) prepare(features []Feature) error {
	l.Settings = map[string]string{}
	if l.noSockets {
		l.Settings["no-sockets"] = "1"
	}
	for _, feature := range features {
		if err := feature(l); err != nil {
			return err
		}
	}
	return nil
}

// environment adds the probe, and what the features need.
func (l *Launch) environment(environment []string) []string {
	environment = launch.WithProbe(environment, l.Probe, l.StreamDir)
	environment = launch.EditVariable(environment, "LD_PRELOAD", func(old string) string {
		return strings.Join(append([]string{l.Probe}, l.Preload...), ":") + strings.TrimPrefix(old, l.Probe)
	})
	environment = slices.DeleteFunc(environment, func(entry string) bool { return strings.HasPrefix(entry, settingsVariable+"=") })
	// The probe puts these back into an environment that the program has cleared.
	if len(l.Preload) > 0 {
		l.Settings["preload"] = strings.Join(l.Preload, ":")
	}
	if len(l.Injections) > 0 {
		l.Settings["inject"] = strings.Join(l.Injections, ":")
	}
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(l.Settings)) {
		lines = append(lines, key+"="+l.Settings[key])
	}
	if len(lines) > 0 {
		environment = append(environment, settingsVariable+"="+strings.Join(lines, "\n"))
	}
	for _, name := range l.Injections {
		environment = launch.EditVariable(environment, name, func(string) string { return l.Probe })
	}
	return environment
}

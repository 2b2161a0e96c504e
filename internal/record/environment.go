package record

import (
	"path/filepath"
	"slices"
	"strings"

	"holdup/probe"
)

// gcc's AddressSanitizer aborts unless it is the first library, or is told not to check.
const asanOption = "verify_asan_link_order=0"

// withProbe returns an environment that loads library and has it write to dir.
func withProbe(environment []string, library, dir string) []string {
	environment = slices.Clone(environment)
	environment = edit(environment, "LD_PRELOAD", func(old string) string {
		others := strings.FieldsFunc(old, func(r rune) bool { return r == ' ' || r == ':' })
		others = slices.DeleteFunc(others, func(entry string) bool { return filepath.Base(entry) == probe.Library })
		return strings.Join(append([]string{library}, others...), ":")
	})
	environment = edit(environment, probe.TraceVariable, func(string) string { return dir })
	return edit(environment, "ASAN_OPTIONS", func(old string) string {
		if old == "" || strings.HasSuffix(old, asanOption) {
			return strings.TrimSuffix(old, asanOption) + asanOption
		}
		return old + ":" + asanOption
	})
}

func edit(environment []string, name string, change func(old string) string) []string {
	for i, entry := range environment {
		if old, found := strings.CutPrefix(entry, name+"="); found {
			environment[i] = name + "=" + change(old)
			return environment
		}
	}
	return append(environment, name+"="+change(""))
}

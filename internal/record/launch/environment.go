package launch

import (
	"path/filepath"
	"slices"
	"strings"

	"holdup/probe"
)

// asanOption tells gcc's AddressSanitizer not to check that it is the first library. It would abort, as the probe
// is.
const asanOption = "verify_asan_link_order=0"

// WithProbe returns a copy of the environment that preloads library and has it write to dir.
func WithProbe(environment []string, library, dir string) []string {
	environment = slices.Clone(environment)
	environment = EditVariable(environment, "LD_PRELOAD", func(old string) string {
		others := strings.FieldsFunc(old, func(r rune) bool { return r == ' ' || r == ':' })
		others = slices.DeleteFunc(others, func(entry string) bool { return filepath.Base(entry) == probe.Library })
		return strings.Join(append([]string{library}, others...), ":")
	})
	environment = EditVariable(environment, probe.TraceVariable, func(string) string { return dir })
	return EditVariable(environment, "ASAN_OPTIONS", func(old string) string {
		if old == "" || strings.HasSuffix(old, asanOption) {
			return strings.TrimSuffix(old, asanOption) + asanOption
		}
		return old + ":" + asanOption
	})
}

// EditVariable sets a variable to what change makes of its old value, in place. It adds one that is missing.
func EditVariable(environment []string, name string, change func(old string) string) []string {
	for i, entry := range environment {
		if old, found := strings.CutPrefix(entry, name+"="); found {
			environment[i] = name + "=" + change(old)
			return environment
		}
	}
	return append(environment, name+"="+change(""))
}

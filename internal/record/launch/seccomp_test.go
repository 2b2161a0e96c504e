package launch

import (
	"io/fs"
	"regexp"
	"testing"

	"holdup/probe"
)

func TestEverySystemCallOfTheCoreIsTried(t *testing.T) {
	// The probe makes these only for a program that calls mlockall.
	tried := map[string]bool{"mlock": true, "mlock2": true, "munlock": true}
	for _, call := range probeCalls {
		tried[call.name] = true
	}
	for name := range socketCalls {
		tried[name] = true
	}
	paths, _ := fs.Glob(probe.Source, "core/*.c")
	for _, path := range paths {
		source, _ := fs.ReadFile(probe.Source, path)
		for _, call := range regexp.MustCompile(`KERNEL\((\w+)`).FindAllStringSubmatch(string(source), -1) {
			if !tried[call[1]] {
				t.Errorf("%s calls %s, which probeCalls lacks", path, call[1])
			}
		}
	}
	if len(paths) == 0 {
		t.Error("the probe has no sources")
	}
}

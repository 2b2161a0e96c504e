package counters

import (
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestPlans(t *testing.T) {
	everything := func(counter, int) (int, error) { return 3, nil }
	for name, c := range map[string]struct {
		names, setting, warning string
		open                    opener
	}{
		"aliases are one counter": {"faults, PAPI_TOT_INS,papi_tot_cyc,cycles,", "0 0 1 0 cycles 0 1 0 0 instructions 1 2 1 0 page-faults ", "", everything},
		"large groups are split": {
			"r1c2,cache-misses,branches,instructions,cycles",
			"0 0 1 0 cycles 0 1 0 0 instructions 0 3 0 0 cache-misses 0 4 0 0 branches 4 450 1 0 r01c2 ", "", everything,
		},
		"a full group starts another": {"cycles,branches", "0 0 1 0 cycles 0 4 1 0 branches ", "", func(_ counter, leader int) (int, error) {
			return 3, map[bool]error{true: unix.EINVAL}[leader >= 0]
		}},
		"a virtual machine": {"cycles,task-clock", "1 1 1 0 task-clock ", "cycles is unavailable: this processor", func(c counter, _ int) (int, error) {
			return 3, map[bool]error{true: unix.ENOENT}[c.kind == unix.PERF_TYPE_HARDWARE]
		}},
		"a container": {
			"cs,cycles", "2147483647 196608 1 0 context-switches ", "cycles is unavailable: permission denied",
			func(counter, int) (int, error) { return -1, unix.EPERM },
		},
		"only PAPI knows it": {"PAPI_FP_OPS", "", "PAPI_FP_OPS is unavailable", everything},
	} {
		setting, warnings, err := plan(strings.Split(c.names, ","), c.open)
		if warning := strings.Join(warnings, "\n"); err != nil || setting != c.setting || !strings.Contains(warning, c.warning) || (c.warning == "") != (warning == "") {
			t.Errorf("%s: the setting is %q, with %q and %v", name, setting, warnings, err)
		}
	}
}

func TestMistakesAreRefused(t *testing.T) {
	for message, names := range map[string][]string{"choose from cycles": {"cylces"}, `know "r"`: {"r"}, "at most 16": Names()} {
		if _, _, err := Plan(names); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%q gives %v", names, err)
		}
	}
}

package probe_test

import (
	"strings"
	"testing"

	"holdup/internal/testenv"
	"holdup/probe"
)

func TestChildrenKeepWhatFeaturesSet(t *testing.T) {
	library := buildProbe(t, "gcc")
	const settings = "HOLDUP_SETTINGS=preload=libm.so.6\ninject=LOST:CHANGED"
	printed := func(t *testing.T, command ...string) string {
		environment := []string{"LD_PRELOAD=" + library + ":libm.so.6", probe.TraceVariable + "=" + t.TempDir(), settings}
		return launch{}.run(t, environment, append([]string{"env"}, command...)).output
	}
	t.Run("in a cleared environment", func(t *testing.T) {
		got := "\n" + printed(t, "-i", "CHANGED=theirs", "LD_PRELOAD=libdl.so.2", program(t, "environment.c"))
		for _, want := range []string{"LD_PRELOAD=" + library + ":libm.so.6:libdl.so.2\n", settings + "\n", "\nLOST=" + library + "\n", "CHANGED=theirs\n"} {
			if !strings.Contains(got, want) || strings.Contains(got, "\nCHANGED=/") {
				t.Errorf("%q is not in:\n%s", want, got)
			}
		}
	})
	t.Run("but not the libraries, if they cannot load the probe", func(t *testing.T) {
		needs32Bits(t)
		foreign, err := tryCompile(t, "gcc", "environment.c", "-m32")
		if err != nil {
			testenv.Missing(t, "gcc -m32", "gcc-multilib")
		}
		if got := printed(t, foreign); !strings.Contains(got, "\nLD_PRELOAD=\n") {
			t.Errorf("it was given:\n%s", got)
		}
	})
}

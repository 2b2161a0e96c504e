package probe_test

import (
	"os/exec"
	"strings"
	"testing"

	"holdup/internal/testenv"
)

func TestPythonLayouts(t *testing.T) {
	testenv.EachPython(t, func(t *testing.T, python string) {
		headers := must[[]byte](t)(exec.Command(python, "-c", "import sysconfig; print(sysconfig.get_path('include'))").Output())
		comparison := compile(t, "gcc", "python_layout.c", "-isystem", strings.TrimSpace(string(headers)))
		if got := (launch{}).run(t, nil, []string{comparison}); got != (outcome{"", success}) {
			t.Errorf("%s\n%s", got.status, got.output)
		}
	})
}

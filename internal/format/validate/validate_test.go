package validate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"holdup/internal/format/validate"
)

const opening = `0 - process pid=7
0 - object id=1 address=0x100
0 - stack id=2 pcs=0x200
0 - thread id=1 tid=7
10 1 start cpu=5
`

func TestFaults(t *testing.T) {
	for _, c := range []struct{ events, fault string }{
		{"20 1 begin kind=mutex object=1 stack=2\n30 1 end\n40 1 finish cpu=9", ""},
		{"20 1 begin kind=sleep", ""},
		{"20 1 team_begin team=1\n30 1 begin kind=taskwait\n40 1 begin\n50 1 end\n60 1 end\n70 1 team_end team=1", ""},
		{"20 1 team_end team=1", "no team's master"},
		{"20 1 team_enter team=9", "object 9 is not defined"},
		{"20 1 create thread=9", ""},
		{"20 1 gap\n30 1 within kind=sleep\n40 1 end", ""},
		{"20 - stop code=28\n20 1 sample stack=9 cpu=5", ""},
		{"0 - process pid=8", "2 process events"},
		{"0 - object id=1", "id is taken"},
		{"0 - stack id=3 callers=3 pcs=0x1", "smaller id"},
		{"0 - thread id=2 tid=8 handle=9", "object 9 is not defined"},
		{"20 1 sample stack=9 cpu=5", "stack 9 is not defined"},
		{"20 1 release object=9", "object 9 is not defined"},
		{"20 2 start", "thread 2 is not defined"},
		{"0 - thread id=2 tid=8\n20 2 sample", "has not started"},
		{"20 1 start cpu=5", "started already"},
		{"20 1 finish cpu=5\n30 1 sample cpu=5", "has finished"},
		{"9 1 sample cpu=5", "time runs backwards"},
		{"20 1 sample cpu=4", "CPU clock runs backwards"},
		{"20 1 end", "no wait is open"},
		{"20 1 within kind=sleep", "no such wait"},
		{"20 1 begin kind=join", "no object"},
		{"20 1 begin kind=sleep\n30 1 finish cpu=5", "still open"},
		{"20 1 nonsense", "not a kind of event"},
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "a.events"), []byte(opening+c.events), 0o600); err != nil {
			t.Fatal(err)
		}
		faults := validate.Directory(dir)
		if c.fault == "" && len(faults) == 0 || c.fault != "" && len(faults) == 1 && strings.Contains(faults[0].Error(), c.fault) {
			continue
		}
		t.Errorf("%q: got %v, want %q", c.events, faults, c.fault)
	}
}

func TestMissingFiles(t *testing.T) {
	absent := filepath.Join(t.TempDir(), "absent")
	if len(validate.Directory(absent)) != 1 || len(validate.Stream(absent)) != 1 {
		t.Error("a missing trace passed")
	}
}

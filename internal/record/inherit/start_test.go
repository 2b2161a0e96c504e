package inherit_test

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"holdup/internal/record/inherit"
)

// TestMain acts as env if it is asked to.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "launch" {
		os.Exit(m.Run())
	}
	program, err := inherit.Start(os.Args[2], os.Args[2:], os.Environ())
	if err != nil {
		panic(err)
	}
	if _, err := program.Wait(); err != nil {
		panic(err)
	}
}

func TestOriginalStateIsRestored(t *testing.T) {
	for _, setUp := range []string{
		"",
		"env --ignore-signal=PIPE,CHLD,TERM,USR1,SEGV,PROF,URG,TSTP,RTMAX",
		"env --block-signal=TERM,INT,SEGV,CHLD,URG,USR2,RTMIN",
		"env --ignore-signal --block-signal",
		"ulimit -Sn 100;",
		"exec <&- 2>&-;",
		"exec <>/dev/null;",
	} {
		state := func(launcher string) string {
			script := setUp + " " + launcher + ` /bin/grep -E '^(SigBlk|SigIgn|Max open files|flags)' /proc/self/status /proc/self/limits /proc/self/fdinfo/0 /proc/self/fdinfo/2; true`
			output, err := exec.Command("/bin/sh", "-c", script, os.Args[0]).Output()
			if err != nil || len(output) == 0 {
				t.Fatalf("%s: %v", script, err)
			}
			return string(output)
		}
		if got, want := state(`"$0" launch`), state(""); got != want {
			t.Errorf("after %q the program has\n%swant\n%s", setUp, got, want)
		}
	}
}

func TestFailedExecGivesItsErrno(t *testing.T) {
	if _, err := inherit.Start("/no/such/program", []string{"program"}, nil); !errors.Is(err, syscall.ENOENT) {
		t.Errorf("got %v", err)
	}
}

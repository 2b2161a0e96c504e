package launch

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"holdup/internal/record/host"
)

// sentinelScript prints the number of each signal that it gets, and answers each line with an empty one. A shell
// runs pending traps before its next command, so an answer follows all earlier signals. A read that fails without a
// signal means that holdup is gone.
const sentinelScript = `for n; do trap "echo $n; hit=1" $n; done
while :; do hit=; if read -r line; then echo; elif [ -z "$hit" ]; then exit; fi; done`

// sentinel is an idle shell in holdup's process group, which tells signals to the group from signals to holdup
// alone. Go does not say who sent a signal or to whom, but one that the sentinel got too went to the whole group.
type sentinel struct {
	shell     *exec.Cmd
	questions io.Writer
	answers   *bufio.Scanner
}

// startSentinel starts a sentinel for the signals. Without a shell it returns nil, and a nil sentinel sees nothing.
func startSentinel(signals []syscall.Signal) *sentinel {
	shell := exec.Command(host.Shell, "-c", sentinelScript, "sentinel")
	for _, signal := range signals {
		shell.Args = append(shell.Args, fmt.Sprintf("%d", signal))
	}
	shell.Env = []string{}
	questions, inErr := shell.StdinPipe()
	answers, outErr := shell.StdoutPipe()
	if inErr != nil || outErr != nil || shell.Start() != nil {
		return nil
	}
	return &sentinel{shell, questions, bufio.NewScanner(answers)}
}

// seen returns the signals that the sentinel got since the last call.
func (s *sentinel) seen() []os.Signal {
	if s == nil {
		return nil
	}
	var signals []os.Signal
	_, _ = io.WriteString(s.questions, "\n") // a dead sentinel gives no answer either
	for s.answers.Scan() && s.answers.Text() != "" {
		if number, err := strconv.Atoi(s.answers.Text()); err == nil {
			signals = append(signals, syscall.Signal(number))
		}
	}
	return signals
}

func (s *sentinel) stop() {
	if s != nil {
		_ = s.shell.Process.Kill()
		_ = s.shell.Wait()
	}
}

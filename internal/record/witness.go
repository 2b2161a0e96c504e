package record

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

// witnessScript prints the number of each signal that it gets, and answers each line with an empty
// one. A shell runs pending traps before its next command, so an answer follows all earlier signals.
// A read that fails without a signal means that holdup is gone.
const witnessScript = `for n; do trap "echo $n; hit=1" $n; done
while :; do hit=; if read -r line; then echo; elif [ -z "$hit" ]; then exit; fi; done`

// witness is a process in holdup's group that nobody has a reason to signal alone. Go does not tell
// who sent a signal, but one that the witness got too went to the whole group.
type witness struct {
	shell     *exec.Cmd
	questions io.Writer
	answers   *bufio.Scanner
}

// startWitness returns nil if there is no shell. A nil witness sees nothing.
func startWitness(signals []syscall.Signal) *witness {
	shell := exec.Command(host.Shell, "-c", witnessScript, "witness")
	for _, signal := range signals {
		shell.Args = append(shell.Args, fmt.Sprintf("%d", signal))
	}
	shell.Env = []string{}
	questions, inErr := shell.StdinPipe()
	answers, outErr := shell.StdoutPipe()
	if inErr != nil || outErr != nil || shell.Start() != nil {
		return nil
	}
	return &witness{shell, questions, bufio.NewScanner(answers)}
}

// seen returns the signals that the witness got since the last call.
func (w *witness) seen() []os.Signal {
	if w == nil {
		return nil
	}
	var signals []os.Signal
	_, _ = io.WriteString(w.questions, "\n") // a dead witness gives no answer either
	for w.answers.Scan() && w.answers.Text() != "" {
		if number, err := strconv.Atoi(w.answers.Text()); err == nil {
			signals = append(signals, syscall.Signal(number))
		}
	}
	return signals
}

func (w *witness) dismiss() {
	if w != nil {
		_ = w.shell.Process.Kill()
		_ = w.shell.Wait()
	}
}

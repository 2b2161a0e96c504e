// Package command times a whole command that prints JSON.
package command

import (
	"encoding/json"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// Cost is what a command took.
type Cost struct {
	Wall      time.Duration
	Megabytes int64
}

// Measure runs a command, and decodes what it prints into answer.
func Measure(answer any, program string, args ...string) (Cost, error) {
	command := exec.Command(program, args...)
	command.Stderr = os.Stderr
	start := time.Now()
	output, err := command.Output()
	if err != nil {
		return Cost{}, err
	}
	return Cost{time.Since(start), command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss * 1024 / 1e6}, json.Unmarshal(output, answer)
}

// Verdict says whether a target is met, in Markdown.
func Verdict(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}

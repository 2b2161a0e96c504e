// Spins looks for false finds of spin loops. It records real programs that wait only through libc, if at all, and prints
// how much of their working time holdup takes for spinning.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"holdup/bench/command"
	"holdup/internal/human"
	"holdup/internal/report"
)

// mostFalse is the target, as a share of the working time.
const mostFalse = 0.01

func main() {
	log.SetFlags(0)
	holdup := flag.String("holdup", "./holdup", "measure the binary at this `path`")
	only := flag.String("only", "", "run only the programs whose name matches this `pattern`")
	packages := flag.Bool("packages", false, "only list the Debian packages that the programs need")
	flag.Parse()
	if *packages {
		for _, p := range programs {
			fmt.Println(p.packages)
		}
	} else if err := run(*holdup, *only); err != nil {
		log.Fatal(err)
	}
}

func run(holdup, only string) error {
	chosen, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	if holdup, err = filepath.Abs(holdup); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "holdup-spins-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := shell(dir, inputs); err != nil {
		return err
	}
	fmt.Println("| Program | Working time | Taken for spinning | Where | Under 1% |\n|---|--:|--:|---|---|")
	for _, p := range programs {
		if !chosen.MatchString(p.name) {
			continue
		}
		if err := shell(dir, p.script, holdup, "record", "--force", "-o", "trace", "--"); err != nil {
			return err
		}
		var r report.Report
		if _, err := command.Measure(&r, holdup, "report", "--json", filepath.Join(dir, "trace")); err != nil {
			return err
		}
		fmt.Println(row(p.name, &r))
	}
	return nil
}

// shell runs a script in a directory, after the words of a tracer.
func shell(dir, script string, tracer ...string) error {
	var complaints strings.Builder
	words := slices.Concat(tracer, []string{"sh", "-ec", script})
	sh := exec.Command(words[0], words[1:]...)
	sh.Dir, sh.Stderr = dir, &complaints
	if err := sh.Run(); err != nil {
		return fmt.Errorf("%s: %w: %s", script, err, complaints.String())
	}
	return nil
}

func row(name string, r *report.Report) string {
	var worked, spun float64
	var where string
	for _, thread := range r.Threads {
		worked += thread.Work
	}
	for _, row := range r.Blame {
		if _, loop, isSpin := strings.Cut(row.Note, "others spin in "); isSpin {
			spun += row.Wait
			where = cmp.Or(where, "`"+loop+"`")
		}
	}
	share := spun / (worked + spun)
	return fmt.Sprintf("| %s | %s | %.2f%% | %s | %s |", name, human.Seconds(worked+spun), 100*share, where, command.Verdict(share < mostFalse))
}

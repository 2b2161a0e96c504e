// Python measures what holdup costs on Python scripts, and holds its cost and its profile against py-spy's.
package main

import (
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"holdup/bench/statistics"
	"holdup/internal/report"
)

//go:embed workloads.py
var workloads []byte

type bench struct {
	holdup, python, spy, dir string
	rounds, rate             int
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.holdup, "holdup", "./holdup", "measure the binary at this `path`")
	flag.StringVar(&b.python, "python", "/usr/bin/python3", "the interpreter")
	flag.StringVar(&b.spy, "py-spy", "py-spy", "the peer")
	flag.IntVar(&b.rounds, "runs", 9, "rounds of each measure")
	flag.IntVar(&b.rate, "rate", 250, "py-spy's samples a second, which should be the kernel's CONFIG_HZ as holdup's are")
	only := flag.String("only", "", "run only the workloads with this `substring` in their name")
	flag.Parse()
	if err := b.run(*only); err != nil {
		log.Fatal(err)
	}
}

func (b bench) run(only string) (err error) {
	if b.dir, err = os.MkdirTemp("", "holdup-python-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.dir) }()
	if err := os.WriteFile(b.path("workloads.py"), workloads, 0o600); err != nil {
		return err
	}
	fmt.Println("| Workload | Measure | Result | Target |\n|---|---|---|---|")
	for _, m := range []struct {
		workload string
		measure  func(string) error
	}{
		{"floats", b.cost}, {"objects", b.cost}, {"text", b.cost}, {"deep", b.cost}, {"threads", b.costBesideSpy}, {"mixed", b.shares},
	} {
		if !strings.Contains(m.workload, only) {
			continue
		}
		if err := m.measure(m.workload); err != nil {
			return fmt.Errorf("%s: %w", m.workload, err)
		}
	}
	return nil
}

func (b bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b bench) underHoldup() []string {
	return []string{b.holdup, "record", "-o", b.path("trace"), "--"}
}

func (b bench) underSpy(flags ...string) []string {
	return slices.Concat([]string{b.spy, "record", "--format", "raw", "-o", b.path("folded"), "--rate", strconv.Itoa(b.rate)}, flags, []string{"--"})
}

// timing has the seconds by the script's own clock, and those of the whole command.
type timing struct{ own, whole float64 }

var printedSeconds = regexp.MustCompile(`seconds: (\S+)`)

func (b bench) time(tracer []string, workload string) (timing, error) {
	if err := os.RemoveAll(b.path("trace")); err != nil {
		return timing{}, err
	}
	words := slices.Concat(tracer, []string{b.python, b.path("workloads.py"), workload})
	start := time.Now()
	printed, err := exec.Command(words[0], words[1:]...).CombinedOutput()
	whole := time.Since(start).Seconds()
	// py-spy may fail to reap its child, after it has written its profile.
	found := printedSeconds.FindSubmatch(printed)
	if found == nil {
		return timing{}, fmt.Errorf("%s printed no time (%w): %s", words[0], err, printed)
	}
	own, err := strconv.ParseFloat(string(found[1]), 64)
	return timing{own, whole}, err
}

// interleave returns each round's timings, untraced first. Each round starts with the next tracer.
func (b bench) interleave(workload string, tracers ...[]string) (rounds [][]timing, err error) {
	tracers = slices.Insert(tracers, 0, nil)
	for round := range b.rounds {
		timings := make([]timing, len(tracers))
		for i := range tracers {
			turn := (round + i) % len(tracers)
			if timings[turn], err = b.time(tracers[turn], workload); err != nil {
				return nil, err
			}
		}
		rounds = append(rounds, timings)
	}
	return rounds, nil
}

// printRow sums up a figure of each round. A limit of 0 means that there is no target.
func printRow[T any](workload, measure string, rounds []T, limit float64, figure func(T) float64) {
	var values []float64
	for _, round := range rounds {
		values = append(values, figure(round))
	}
	spread, _ := statistics.Summarize(values)
	target := ""
	if limit > 0 && spread.Median <= limit {
		target = fmt.Sprintf("%g: met", limit)
	} else if limit > 0 {
		target = fmt.Sprintf("%g: **missed**", limit)
	}
	fmt.Printf("| %s | %s | %.3f (%.3f to %.3f) | %s |\n", workload, measure, spread.Median, spread.Lower, spread.Upper, target)
}

func (b bench) cost(workload string) error {
	rounds, err := b.interleave(workload, b.underHoldup())
	if err != nil {
		return err
	}
	printRow(workload, "By its own clock, times untraced", rounds, 1.02, func(t []timing) float64 { return t[1].own / t[0].own })
	printRow(workload, "Whole command, added seconds", rounds, 0, func(t []timing) float64 { return t[1].whole - t[0].whole })
	return nil
}

func (b bench) costBesideSpy(workload string) error {
	rounds, err := b.interleave(workload, b.underHoldup(), b.underSpy("--native"))
	if err != nil {
		return err
	}
	printRow(workload, "By its own clock, times untraced", rounds, 0, func(t []timing) float64 { return t[1].own / t[0].own })
	printRow(workload, "The same under py-spy --native", rounds, 0, func(t []timing) float64 { return t[2].own / t[0].own })
	printRow(workload, "Whole command, share of py-spy's added time", rounds, 0.5, func(t []timing) float64 {
		return (t[1].whole - t[0].whole) / (t[2].whole - t[0].whole)
	})
	return nil
}

// shares compares the time of the script's own functions. py-spy knows only the last part of their names.
func (b bench) shares(workload string) error {
	ours, err := b.holdupsProfile(workload)
	if err != nil {
		return err
	}
	theirs, err := b.spysProfile(workload)
	if err != nil {
		return err
	}
	var largest float64
	for _, profile := range []profile{ours, theirs} {
		for function := range profile {
			largest = max(largest, math.Abs(ours.percent(function)-theirs.percent(function)))
		}
	}
	printRow(workload, "Largest difference from py-spy in a function's share, points", []float64{largest}, 3, math.Abs)
	return nil
}

type profile map[string]float64

func (p profile) percent(function string) float64 {
	var total float64
	for _, amount := range p {
		total += amount
	}
	return 100 * p[function] / total
}

func (b bench) holdupsProfile(workload string) (profile, error) {
	if _, err := b.time(b.underHoldup(), workload); err != nil {
		return nil, err
	}
	printed, err := exec.Command(b.holdup, "report", "--json", b.path("trace")).Output()
	if err != nil {
		return nil, err
	}
	var r report.Report
	if err := json.Unmarshal(printed, &r); err != nil {
		return nil, err
	}
	seconds := profile{}
	for _, cost := range r.Profile {
		if cost.Module == "workloads.py" {
			seconds[cost.Function[strings.LastIndex(cost.Function, ".")+1:]] += cost.Seconds
		}
	}
	return seconds, nil
}

// innermostOwnFrame matches a line of py-spy's, such as "text (workloads.py:36);dumps (json/__init__.py:231) 12".
var innermostOwnFrame = regexp.MustCompile(`(?m)^(?:.*;)?(\S+) \(workloads\.py:\d+\).* (\d+)$`)

func (b bench) spysProfile(workload string) (profile, error) {
	if _, err := b.time(b.underSpy(), workload); err != nil {
		return nil, err
	}
	folded, err := os.ReadFile(b.path("folded"))
	samples := profile{}
	for _, line := range innermostOwnFrame.FindAllStringSubmatch(string(folded), -1) {
		count, _ := strconv.ParseFloat(line[2], 64) // it is all digits
		samples[line[1]] += count
	}
	return samples, err
}

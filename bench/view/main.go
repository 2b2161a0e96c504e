// View measures `holdup view` in Chromium, on a generated MPI job and on a recording of instrumented calls.
// Run it from the repository's root.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"holdup/bench/calltrace"
	"holdup/bench/command"
	"holdup/bench/stencil"
)

const (
	mostRatio    = 1.5
	mostAgain    = 1.0
	mostMove     = 100
	mostServerMB = 500
	mostTabMB    = 300
)

type options struct {
	holdup, only  string
	ranks, events int
}

func main() {
	log.SetFlags(0)
	var o options
	flag.StringVar(&o.holdup, "holdup", "./holdup", "measure the binary at this `path`")
	flag.StringVar(&o.only, "only", "", "measure one `trace`: job or calls")
	flag.IntVar(&o.ranks, "ranks", 4096, "the job's size")
	flag.IntVar(&o.events, "events", 100_000_000, "the events in each trace")
	flag.Parse()
	if o.only != "" && o.only != "job" && o.only != "calls" || o.ranks < 1 || o.events < 1 {
		log.Fatal("-only takes job or calls, and -ranks and -events a positive number")
	}
	if err := run(o); err != nil {
		log.Fatal(err)
	}
}

func run(o options) error {
	scratch, err := os.MkdirTemp("", "holdup-view-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	fmt.Println("| Trace | Figure | Measured | Target |\n|---|---|---|---|")
	for _, trace := range []struct {
		name, label string
		write       func(dir string) error
	}{
		{"calls", fmt.Sprintf("%d events of calls", o.events), func(dir string) error { return calltrace.Record(o.holdup, dir, o.events) }},
		{"job", fmt.Sprintf("%d events of %d ranks", o.events, o.ranks), stencil.New(o.ranks, o.events).Write},
	} {
		if o.only != "" && o.only != trace.name {
			continue
		}
		dir := filepath.Join(scratch, trace.name)
		if err := trace.write(dir); err != nil {
			return err
		}
		f, err := measure(o.holdup, dir)
		if err != nil {
			return fmt.Errorf("%s: %w", trace.label, err)
		}
		f.print(trace.label)
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
	}
	return nil
}

func (f figures) print(label string) {
	row := func(figure, measured string, value, most float64, unit string) {
		target := ""
		if most > 0 {
			target = fmt.Sprintf("%v%s: %s", most, unit, command.Verdict(value <= most))
		}
		fmt.Printf("| %s | %s | %s | %s |\n", label, figure, measured, target)
		label = ""
	}
	ratio := f.first.picture / f.report
	row("First picture", fmt.Sprintf("%.2f s, %.2f times report's %.2f s", f.first.picture, ratio, f.report), ratio, mostRatio, " times")
	row("Every lane", fmt.Sprintf("%.2f s", f.first.complete), 0, 0, "")
	row("First picture, once indexed", fmt.Sprintf("%.2f s, from %.0f MB of cache", f.again.picture, f.cacheMB), f.again.picture, mostAgain, " s")
	row("Pan or zoom, 95th percentile", fmt.Sprintf("%.0f ms, of %d moves with a median of %.0f", f.slowMove, f.moves, f.medianMove), f.slowMove, mostMove, " ms")
	server, tab := max(f.first.serverMB, f.again.serverMB), max(f.first.tabMB, f.again.tabMB)
	row("Server, peak resident", fmt.Sprintf("%.0f MB", server), server, mostServerMB, " MB")
	row("Tab, peak resident", fmt.Sprintf("%.0f MB", tab), tab, mostTabMB, " MB")
}

// Bench measures what holdup costs, beside uftrace and EZTrace, and prints a Markdown table.
//
// Machines drift, so each round runs a workload once under every tracer, and only figures of the same
// round are compared. To add a measure, write a function that returns one and list it in measures.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"
)

func measures() []measure {
	return []measure{
		uncontendedLock(), sysbenchMutex(), sysbenchThreads(), hotLock(), pigz(), recordingTrue(), idleThreads(),
		emptyRegion(withLibgomp), emptyRegion(withLibomp), openMPBarrier(), graphicsMagick(),
		mpiRoundTrip(), workBetweenPolls("test"), workBetweenPolls("yield"), lammpsMelt(),
		instrumentedCall(), reportOnCalls(), reportMemory(),
		wrappedCall(), heapOfPython(), smallWrites(), pausedSysbench(), tenTimesAsLong(), endAtTheLimit(),
		unawaitedCall(), requestAndReply(), pgbench(), redisBenchmark(),
	}
}

type options struct {
	runs    int
	only    string
	peers   bool
	holdup  string
	timeout time.Duration
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	var o options
	flag.IntVar(&o.runs, "runs", 9, "rounds of each measure, after one warm-up")
	flag.StringVar(&o.only, "only", "", "take only the measures with this `substring` in their name")
	flag.BoolVar(&o.peers, "peers", true, "measure uftrace and EZTrace too")
	flag.StringVar(&o.holdup, "holdup", "", "measure the binary at this `path` (default: build this checkout)")
	flag.DurationVar(&o.timeout, "timeout", time.Minute, "give up on a run that takes longer")
	flag.Parse()
	if err := benchmark(o); err != nil {
		log.Fatal(err)
	}
}

// benchmark fails when a measure cannot be taken, and not when it misses its target.
func benchmark(o options) error {
	if o.runs < 1 || flag.NArg() > 0 {
		return errors.New("give flags only, and at least one run: see -help")
	}
	chosen, err := choose(measures(), o.only)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	r, err := newRig(ctx, o)
	if err != nil {
		return err
	}
	defer r.close()

	var results []result
	var failures []error
	for _, m := range chosen {
		start := time.Now()
		taken, err := r.take(ctx, m)
		log.Printf("%s took %.0f s", m.name, time.Since(start).Seconds())
		if ctx.Err() != nil {
			return errors.New("interrupted")
		} else if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", m.name, err))
			continue
		}
		results = append(results, taken)
	}
	fmt.Print(table(results), "\n", legend(o.runs), notes(results), "\n", r.machine(ctx))
	return errors.Join(failures...)
}

func choose(all []measure, substring string) ([]measure, error) {
	var names []string
	for _, m := range all {
		names = append(names, m.name)
	}
	chosen := slices.DeleteFunc(all, func(m measure) bool {
		return !strings.Contains(strings.ToLower(m.name), strings.ToLower(substring))
	})
	if len(chosen) == 0 {
		return nil, fmt.Errorf("no measure has %q in its name: choose from %q", substring, names)
	}
	return chosen, nil
}

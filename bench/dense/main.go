// Dense measures `holdup report` on traces with very many waits, beside release 1 in the same run.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"holdup/bench/command"
	"holdup/bench/statistics"
	"holdup/internal/report"
)

// The targets.
const (
	// grace is how much longer than the run the default report may take.
	grace = 2 * time.Second
	// mostError is how far a leading row of an estimate may be from the exact one, as a share of all lost time.
	mostError = 0.03
	// leadingShare is the least share of the lost time that makes a row a leading one.
	leadingShare = 0.05
)

func main() {
	log.SetFlags(0)
	var r rig
	flag.StringVar(&r.holdup, "holdup", "./holdup", "measure the binary at this `path`")
	flag.StringVar(&r.baseline, "baseline", "", "the `path` of release 1 (default: build it from the repository)")
	flag.IntVar(&r.rounds, "rounds", 3, "how often to time the smaller traces")
	only := flag.String("only", "", "take only the traces whose names contain this `text`")
	flag.Parse()
	if err := r.measureAll(*only); err != nil {
		log.Fatal(err)
	}
}

func (r *rig) measureAll(only string) (err error) {
	if r.dir, err = os.MkdirTemp("", "holdup-dense-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(r.dir) }()
	if err := r.prepare(); err != nil {
		return err
	}
	fmt.Println("| Trace | Release 1 | `--exact` | Target | Default | Target | The estimate's worst leading row |\n|---|---|---|---|---|---|---|")
	for _, w := range workloads {
		if !strings.Contains(w.name, only) {
			continue
		}
		if err := r.measure(w); err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
	}
	return nil
}

// timing is one way of reporting on a trace: its answer, and its cost in each round.
type timing struct {
	report.Report
	seconds   []float64
	megabytes int64
}

func (t *timing) add(program string, args ...string) error {
	t.Report = report.Report{}
	cost, err := command.Measure(&t.Report, program, append([]string{"report", "--json"}, args...)...)
	t.seconds, t.megabytes = append(t.seconds, cost.Wall.Seconds()), max(t.megabytes, cost.Megabytes)
	return err
}

func (t *timing) median() float64 { return statistics.Percentile(t.seconds, 50) }

func (t *timing) String() string { return fmt.Sprintf("%.2f s, %d MB", t.median(), t.megabytes) }

func (r *rig) measure(w workload) error {
	trace := filepath.Join(r.dir, "trace")
	defer func() { _ = os.RemoveAll(trace) }()
	if err := w.write(r, trace); err != nil {
		return err
	}
	rounds := r.rounds
	if w.isLarge {
		rounds = 1
	}
	var baseline, exact, usual timing
	for range rounds {
		if err := errors.Join(exact.add(r.holdup, "--exact", trace), usual.add(r.holdup, trace)); err != nil {
			return err
		}
		if w.exactShare > 0 {
			if err := baseline.add(r.baseline, trace); err != nil {
				return err
			}
		}
	}

	before, exactTarget := "", ""
	limit := usual.Run + grace.Seconds()
	usualTarget := fmt.Sprintf("%.1f s: %s", limit, command.Verdict(usual.median() <= limit))
	if w.exactShare > 0 {
		if worst, _ := worstRow(&exact.Report, &baseline.Report); worst > mostError {
			return fmt.Errorf("a leading row differs from release 1's by %.1f%% of the lost time", 100*worst)
		}
		before, exactTarget = baseline.String(), shareOf(&exact, &baseline, w.exactShare)
	}
	if w.usualShare > 0 {
		exactTarget += "; no more memory: " + command.Verdict(exact.megabytes <= baseline.megabytes)
		usualTarget = shareOf(&usual, &baseline, w.usualShare)
	}
	accuracy := "not estimated"
	if usual.Estimated {
		worst, inOrder := worstRow(&usual.Report, &exact.Report)
		accuracy = fmt.Sprintf("%.1f%%, said to be within %.1f%%: %s", 100*worst, 100*usual.Error, command.Verdict(inOrder && worst <= mostError))
	}
	fmt.Printf("| %s | %s | %s | %s | %s | %s | %s |\n", w.name, before, &exact, exactTarget, &usual, usualTarget, accuracy)
	return nil
}

// shareOf judges a time against one part in so many of the baseline's.
func shareOf(t, baseline *timing, parts float64) string {
	share := t.median() / baseline.median()
	return fmt.Sprintf("%.3f, of at most 1/%v: %s", share, parts, command.Verdict(share <= 1/parts))
}

// worstRow returns how far the leading rows of one report are from those of another, at most, and whether their order is the same.
func worstRow(got, want *report.Report) (worst float64, inOrder bool) {
	inOrder = true
	for place, row := range want.Blame {
		if row.Lost < leadingShare*want.Lost {
			break
		}
		var lost float64
		at := slices.IndexFunc(got.Blame, func(other report.Blame) bool { return other.Function == row.Function && other.Kind == row.Kind })
		if at >= 0 {
			lost = got.Blame[at].Lost
		}
		worst, inOrder = max(worst, math.Abs(lost-row.Lost)/want.Lost), inOrder && at == place
	}
	return worst, inOrder
}

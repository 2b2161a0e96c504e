// Scale measures `holdup report --exact` and `holdup whatif` on generated traces of a large MPI job.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"holdup/bench/command"
	"holdup/bench/stencil"
	"holdup/internal/report"
	"holdup/internal/whatif"
)

const (
	mostMegabytes = 1000
	// mostGrowth is how much longer an event may take in a trace of ten times the length.
	mostGrowth = 1.25
	// mostWhatIf is how many times the report's time a prediction may take.
	mostWhatIf = 3
)

func main() {
	log.SetFlags(0)
	holdup := flag.String("holdup", "./holdup", "measure the binary at this `path`")
	ranks := flag.Int("ranks", 4096, "the job's size")
	events := flag.Int("events", 100_000_000, "the events in the longer trace")
	keep := flag.String("keep", "", "write the traces under `dir`, and leave them there")
	flag.Parse()
	if err := compare(*holdup, *ranks, *events, *keep); err != nil {
		log.Fatal(err)
	}
}

func compare(holdup string, ranks, events int, keep string) error {
	scratch, err := os.MkdirTemp("", "holdup-scale-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	fmt.Println("| Ranks | Events | Seconds | ns an event | Peak MB | whatif: seconds | Peak MB |\n|---|---|---|---|---|---|---|")
	var last, predicting command.Cost
	var paces []float64
	for _, count := range []int{events / 10, events} {
		j := stencil.New(ranks, count)
		dir := filepath.Join(cmp.Or(keep, scratch), strconv.Itoa(count))
		if err := j.Write(dir); err != nil {
			return err
		}
		if last, err = analyze(holdup, dir, j); err != nil {
			return err
		}
		if predicting, err = predict(holdup, dir, j); err != nil {
			return err
		}
		pace := float64(last.Wall.Nanoseconds()) / float64(j.Events())
		paces = append(paces, pace)
		fmt.Printf("| %d | %d | %.1f | %.0f | %d | %.1f | %d |\n",
			ranks, j.Events(), last.Wall.Seconds(), pace, last.Megabytes, predicting.Wall.Seconds(), predicting.Megabytes)
	}
	fmt.Printf("\nUnder %d MB: %s. Linear (an event takes %.2f times as long, of at most %v): %s.\n",
		mostMegabytes, command.Verdict(last.Megabytes < mostMegabytes), paces[1]/paces[0], mostGrowth, command.Verdict(paces[1]/paces[0] <= mostGrowth))
	ratio := predicting.Wall.Seconds() / last.Wall.Seconds()
	fmt.Printf("whatif under %d MB: %s. It takes %.2f times the report's time, of at most %d: %s.\n",
		mostMegabytes, command.Verdict(predicting.Megabytes < mostMegabytes), ratio, mostWhatIf, command.Verdict(ratio <= mostWhatIf))
	return nil
}

// analyze refuses a wrong report, since that is quickly made.
func analyze(holdup, dir string, j stencil.Job) (command.Cost, error) {
	var r report.Report
	taken, err := command.Measure(&r, holdup, "report", "--exact", "--json", dir)
	if err != nil {
		return command.Cost{}, err
	}
	if top := r.Blame[0]; !r.Complete || top.Function != stencil.Culprit || !slices.Equal(top.Ranks, []int{j.SlowRank()}) {
		return command.Cost{}, fmt.Errorf("the report blames %s of the ranks %v, and warns %q", top.Function, top.Ranks, r.Warnings)
	}
	return taken, nil
}

// predict refuses a wrong prediction. With half of its extra work, the slow rank is still the last.
func predict(holdup, dir string, j stencil.Job) (command.Cost, error) {
	var a whatif.Answer
	taken, err := command.Measure(&a, holdup, "whatif", "--json", "--cut", stencil.Culprit+"=50%", dir)
	if want := j.ExtraSeconds() / 2; err == nil && math.Abs(a.Saving-want) > 0.03*a.Wall {
		err = fmt.Errorf("whatif saves %.4f s of %.4f s, and not %.4f s", a.Saving, a.Wall, want)
	}
	return taken, err
}

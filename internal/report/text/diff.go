package text

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"holdup/internal/diff"
	"holdup/internal/human"
	"holdup/internal/report"
)

// WriteDiff prints what changed between the traces in two directories.
func WriteDiff(out io.Writer, d *diff.Diff, dirA, dirB string) error {
	p := newPage(out)
	p.diff(d, dirA, dirB)
	_, err := io.WriteString(out, p.out.String())
	return err
}

func (p *page) diff(d *diff.Diff, dirA, dirB string) {
	p.styled(p.strong, "%s", DiffVerdict(d))
	p.styled(p.faint, "A is %s, %s. B is %s, %s.", dirA, runSize(d.A), dirB, runSize(d.B))
	rows := [][]string{timeChange(d.Wall, "run time"), timeChange(d.Lost, "lost core time"), timeChange(d.Work, "CPU time at work")}
	if g := d.GPU; g != nil {
		rows = append(rows, timeChange(g.Busy, "GPU busy"), timeChange(g.Idle, "GPU idle"))
		if g.Communication.A+g.Communication.B > 0 {
			rows = append(rows, timeChange(g.Communication, "GPU in NCCL"))
		}
	}
	for _, factor := range d.Factors {
		points := fmt.Sprintf("%+d points", int(math.Round(100*factor.B)-math.Round(100*factor.A)))
		rows = append(rows, []string{human.Percent(factor.A), human.Percent(factor.B), points, factor.Name, noiseRemark(factor.Change)})
	}
	p.table(3, []string{"A", "B", "change", "", ""}, rows)
	if d.GPU != nil {
		p.changes("gpu idle in A", d.GPU.Blame)
		p.changes("on the gpu in A", d.GPU.Kernels)
	}
	if d.Scaling != nil {
		p.scaling(d.Scaling)
	} else {
		p.changes("lost in A", d.Causes)
		p.changes("cpu in A", d.Profile)
	}
	p.changes("path in A", d.CriticalPath)
	p.changes("region in A", d.Regions)
	p.gap()
	for _, warning := range d.Warnings {
		p.styled(p.loud, "%s.", strings.TrimSuffix(warning, "."))
	}
	p.gap()
	p.line("Next: holdup view %s %s", pathWord(dirA), pathWord(dirB))
}

// DiffVerdict is the one sentence on the run time.
func DiffVerdict(d *diff.Diff) string {
	times := fmt.Sprintf("%s against %s", human.Seconds(d.Wall.B), human.Seconds(d.Wall.A))
	switch growth := d.Wall.Growth(); {
	case !d.A.Ended || !d.B.Ended:
		return "At least one of the programs did not run to its end, so B's " + times + " says little."
	case d.Wall.WithinNoise:
		return "B took as long as A, within noise: " + times + "."
	case growth >= 1:
		return fmt.Sprintf("B took %.3g times as long as A: %s.", 1+growth, times)
	case growth > 0:
		return "B took " + human.Percent(growth) + " longer than A: " + times + "."
	default:
		return "B took " + human.Percent(-growth) + " less time than A: " + times + "."
	}
}

func runSize(run diff.Run) string {
	if run.Ranks > 0 {
		return human.Plural(run.Ranks, "rank") + " on " + cores(run.Cores)
	}
	return human.Plural(run.Width, "thread") + " on " + cores(run.Cores)
}

func timeChange(c diff.Change, rest ...string) []string {
	delta := human.Seconds(math.Abs(c.Delta))
	if c.Delta > 0 {
		delta = "+" + delta
	} else if c.Delta < 0 {
		delta = "-" + delta
	}
	return append(append([]string{human.Seconds(c.A), human.Seconds(c.B), delta}, rest...), noiseRemark(c))
}

func noiseRemark(c diff.Change) string {
	if c.WithinNoise {
		return "within noise"
	}
	return ""
}

// changes shows the rows of a table that changed by more than noise.
func (p *page) changes(heading string, all []diff.Row) {
	most := p.limit(5)
	changed := slices.DeleteFunc(slices.Clone(all), func(row diff.Row) bool { return row.WithinNoise })
	var rows [][]string
	for _, row := range changed[:min(most, len(changed))] {
		rows = append(rows, timeChange(row.Change, row.Kind+row.Track, shortTo(cmp.Or(row.Name, row.Function), p.limit(2*longestName)), report.Code{File: row.File, Line: row.Line}.Place()))
	}
	if len(rows) > 0 {
		p.table(3, []string{heading, "in B", "change", "", "code", "", ""}, rows)
		p.more(len(changed)-most, "change")
	}
}

func (p *page) scaling(s *diff.Scaling) {
	most := p.limit(6)
	larger := strings.ToUpper(s.Larger)
	p.gap()
	if s.Ideal > 1 {
		p.line("With %.3g times the cores, %s is %.2f times as fast: %s of the ideal, if both solved the same problem.",
			s.Ideal, larger, s.Speedup, human.Percent(s.Speedup/s.Ideal))
	} else {
		p.line("%s has more threads or ranks but no more cores, and is %.2f times as fast.", larger, s.Speedup)
	}
	var total float64
	for _, limit := range s.Limits {
		total += limit.Seconds
	}
	var rows [][]string
	for _, limit := range s.Limits[:min(most, len(s.Limits))] {
		rows = append(rows, []string{
			"+" + human.Seconds(limit.Seconds), human.Percent(limit.Seconds / total), limit.Kind, p.name(limit.Function),
			report.Code{File: limit.File, Line: limit.Line}.Place(),
		})
	}
	if len(rows) == 0 {
		p.line("No code takes more core time in %s, beyond noise.", larger)
		return
	}
	p.table(2, []string{"core time", "share", "why", "stopped scaling", ""}, rows)
	p.more(len(s.Limits)-most, "row")
}

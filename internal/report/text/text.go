// Package text writes a report for a terminal: the verdict first, one screen, and the next command last.
package text

import (
	"io"
	"strings"

	"holdup/internal/human"
	"holdup/internal/report"
)

// Options says what to show besides what the report's own options chose.
type Options struct {
	// Dir is the trace, and Choice the flags that chose its processes and threads. Both are for the next command.
	Dir, Choice string
	Threads     bool
	// These ask for a part in full, in place of the overview.
	Locks, Path, Ranks, Devices, Regions, Tree, Counters, IO, Memory bool
}

// detailed reports whether some part was asked for, so that the others stay out.
func (o Options) detailed(r *report.Report) bool {
	return o != Options{Dir: o.Dir, Choice: o.Choice} || r.Callers != nil || r.Slowest != nil || r.TopDown != nil || r.Lines != nil
}

// Write prints the report.
func Write(out io.Writer, r *report.Report, options Options) error {
	p := newPage(out)
	stuck := p.stuck(r)
	p.gpuVerdict(r)
	p.verdict(r)
	p.windows(r, options)
	if options.Threads {
		p.threads(r)
	}
	if r.TopDown != nil {
		p.topDown(r)
	}
	if r.Lines != nil {
		p.profileLines(r)
	}
	if options.Locks {
		p.allObjects(r)
	}
	if options.Path {
		p.path(r)
	}
	if options.Ranks {
		p.ranks(r)
	}
	if options.Devices {
		p.gpuDetail(r)
	}
	if r.Callers != nil {
		p.callers(r.Callers)
	}
	if r.Slowest != nil {
		p.slowest(r)
	}
	detailed := options.detailed(r)
	if !detailed && !stuck && !r.AllPaused() && !p.gpuOverview(r) {
		p.overview(r)
	}
	p.regions(r, options)
	p.markers(r, options)
	p.resources(r, options)
	p.warnings(r)
	p.gap()
	p.line("Next: %s", nextCommand(r, options, detailed || stuck))
	_, err := io.WriteString(out, p.out.String())
	return err
}

func (p *page) warnings(r *report.Report) {
	const most = 4
	p.gap()
	for _, warning := range r.Warnings[:min(most, len(r.Warnings))] {
		p.styled(p.loud, "%s", incomplete(warning))
	}
	if more := len(r.Warnings) - most; more > 0 {
		p.styled(p.loud, "--json has %s more.", human.Plural(more, "warning"))
	}
	p.estimate(r)
	p.hints(r)
}

// estimate says how good an estimated report is.
func (p *page) estimate(r *report.Report) {
	if !r.Estimated {
		return
	}
	margin := human.Percent(max(r.Error, 0.01))
	if r.Analysed == 0 { // Only folded time was estimated, and its events are gone.
		p.line("The causes are estimates: a leading one may be off by %s of the lost time.", margin)
		return
	}
	p.line("This run has so many waits that the causes are estimated from %s of it. A leading one may be off by %s of the lost time.", human.Percent(r.Analysed), margin)
	p.line("Threads' totals and all counts are exact. --exact follows every wait, and takes longer.")
}

func incomplete(warning string) string {
	return "Incomplete: " + strings.TrimSuffix(warning, ".") + "."
}

func (p *page) hints(r *report.Report) {
	for _, hint := range r.Hints {
		p.line("%s.", hint)
	}
	p.clocks(r)
}

// pathWord writes a path as one word of a command, which cannot be taken for a flag.
func pathWord(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	return human.ShellWord(path)
}

func nextCommand(r *report.Report, options Options, detailed bool) string {
	command := func(words string) string { return "holdup " + words + options.Choice + " " + pathWord(options.Dir) }
	if function := leadingFunction(r); function != "" && !detailed && r.MPI == nil {
		return command("report --callers " + human.ShellWord(function))
	}
	switch {
	case r.MPI != nil && !options.Ranks:
		return command("report --ranks")
	case !detailed && len(r.Commands) > 1:
		return command("report --top-down")
	case r.Slowest == nil && len(r.Objects) > 0 && len(r.Deadlocks) == 0:
		return command("report --slowest 5")
	case !options.Threads && len(r.Threads) > 0:
		return command("report --threads")
	}
	return "holdup dump " + pathWord(options.Dir)
}

// leadingFunction is the one that the reader most wants to know more of, or "".
func leadingFunction(r *report.Report) string {
	var function string
	switch {
	case r.UsedGPU():
		function = leadingOnGPU(r.GPU)
	case causesMatter(r):
		function = r.Causes[0].Function
	case len(r.Profile) > 0 && (r.Profile[0].Line > 0 || len(r.Commands) < 2):
		function = r.Profile[0].Function
	}
	if strings.HasPrefix(function, "<") && strings.HasSuffix(function, ">") {
		return ""
	}
	return function
}

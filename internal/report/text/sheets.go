package text

import (
	"io"
	"math"
	"slices"
	"strings"

	"holdup/internal/diff"
	"holdup/internal/report"
	"holdup/internal/whatif"
)

// A sheet is a part of a command's output as blocks, for the viewer. It is written by the code that prints that part, so the
// two cannot differ. But it has every row and whole names, where a terminal gets what fits.
func sheet(write func(*page)) []Block {
	p := newPage(io.Discard)
	p.whole = true
	write(p)
	// The next command is of no use to someone who is in the viewer already.
	return slices.DeleteFunc(append([]Block{}, p.blocks...), func(block Block) bool { return strings.HasPrefix(block.Text, "Next: ") })
}

// Sheets returns what `holdup report` prints for each of its flags, by the name of the viewer's panel. A panel that the
// report has nothing for has no blocks.
func Sheets(r *report.Report) map[string][]Block {
	return map[string][]Block{
		"threads": sheet(func(p *page) { p.threads(r) }),
		"path":    sheet(func(p *page) { p.path(r) }),
		"locks":   sheet(func(p *page) { p.allObjects(r) }),
		"ranks": sheet(func(p *page) {
			if r.MPI != nil {
				p.ranks(r)
			}
		}),
		"gpu": sheet(func(p *page) {
			if r.GPU != nil {
				p.gpuDetail(r)
			}
		}),
		"regions": sheet(func(p *page) {
			p.parallelRegions(r)
			p.tasks(r)
			if len(r.Regions)+len(r.Curves) > 0 {
				p.regions(r, Options{Regions: true, Tree: len(r.CallTree) > 0})
			}
			p.markers(r, Options{Regions: true})
		}),
		"resources": sheet(func(p *page) {
			p.resources(r, Options{Counters: r.Counters != nil, IO: r.IO != nil, Memory: r.Memory != nil})
			if r.Counters != nil {
				p.regionCounters(r.Regions)
			}
		}),
	}
}

// CauseText is a cause in the words of the text report.
type CauseText struct {
	Figures string `json:"figures"`
	Note    string `json:"note"`
	Advice  string `json:"advice"`
}

// Explain returns those words.
func Explain(r *report.Report, cause *report.Cause) CauseText {
	return CauseText{CauseFigures(r, cause), causeNote(r, cause), causeAdvice(cause)}
}

// DiffSheet returns what `holdup diff` prints.
func DiffSheet(d *diff.Diff, dirA, dirB string) []Block {
	return sheet(func(p *page) { p.diff(d, dirA, dirB) })
}

// PredictionSheet returns what `holdup whatif` prints.
func PredictionSheet(a *whatif.Answer) []Block {
	return sheet(func(p *page) { p.prediction(a, "") })
}

// name is a name as it goes into a table's cell.
func (p *page) name(name string) string {
	if p.whole {
		return name
	}
	return short(name)
}

// limit is the most rows or characters to show, given how many fit on a terminal.
func (p *page) limit(fit int) int {
	if p.whole {
		return math.MaxInt32
	}
	return fit
}

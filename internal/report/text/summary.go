package text

import (
	"io"
	"strings"

	"holdup/internal/report"
)

// Summary is the report's opening and its warnings, for a page that lays them out by itself.
type Summary struct {
	// Stuck tells of a deadlock or a hang, and comes first.
	Stuck []Block `json:"stuck"`
	// StoodStill says that it took up most of the run. The report then names no causes, since their usual fixes do not apply.
	StoodStill bool    `json:"stood_still"`
	Verdict    []Block `json:"verdict"`
	// Now is what the threads of a running program were doing, and what a pause left out.
	Now      []Block  `json:"now"`
	Warnings []string `json:"warnings"`
	Hints    []Block  `json:"hints"`
}

// Block is a sentence, or a table whose first row is its heading.
type Block struct {
	Text   string `json:"text,omitempty"`
	Strong bool   `json:"strong,omitempty"`
	// Loud marks a warning.
	Loud  bool       `json:"loud,omitempty"`
	Table [][]string `json:"table,omitempty"`
	// Numbers is how many of a table's first columns hold numbers.
	Numbers int `json:"numbers,omitempty"`
}

// Summarize says it in the words of the text report.
func Summarize(r *report.Report) Summary {
	var stoodStill bool
	blocks := func(write func(*page)) []Block {
		p := newPage(io.Discard)
		write(p)
		for i, block := range p.blocks {
			if rest, cut := strings.CutPrefix(block.Text, "  --json"); cut {
				p.blocks[i].Text = "holdup report --json" + rest
			}
		}
		return append([]Block{}, p.blocks...)
	}
	s := Summary{
		Stuck:    blocks(func(p *page) { stoodStill = p.stuck(r) }),
		Verdict:  blocks(func(p *page) { p.gpuVerdict(r); p.verdict(r) }),
		Now:      blocks(func(p *page) { p.windows(r, Options{}) }),
		Warnings: []string{},
		Hints:    blocks(func(p *page) { p.estimate(r); p.hints(r) }),
	}
	s.StoodStill = stoodStill
	if !stoodStill && !r.AllPaused() && !r.UsedGPU() {
		s.Verdict = append(s.Verdict, blocks(func(p *page) { p.busyCores(r) })...)
	}
	for _, warning := range r.Warnings {
		s.Warnings = append(s.Warnings, incomplete(warning))
	}
	return s
}

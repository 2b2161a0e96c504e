package text

import (
	"slices"
	"strings"

	"holdup/internal/human"
	"holdup/internal/report"
	"holdup/internal/symbol"
)

func cpuOf(r *report.Report) (total float64) {
	for _, row := range r.Profile {
		total += row.Seconds
	}
	return total
}

// shareOf is a time with its share of a total, as two cells. Both are empty for no time.
func shareOf(seconds, total float64) []string {
	if seconds <= 0 {
		return []string{"", ""}
	}
	return []string{human.Seconds(seconds), human.Percent(seconds / total)}
}

// chain is a branch, with the callees below it that each have nearly all of their caller's time.
type chain struct {
	report.Branch
	indent int
	names  []string
}

// label joins a chain's names. It leaves out addresses, and the middle of a chain that is too long for a line.
func (c *chain) label() string {
	const width = 90
	names := slices.Compact(slices.DeleteFunc(slices.Clone(c.names), symbol.Unnamed))
	if len(names) == 0 {
		names = c.names[len(c.names)-1:]
	}
	label := strings.Join(names, " → ")
	for next := 2; len(label) > width && next < len(names); next++ {
		label = names[0] + " → … → " + strings.Join(names[next:], " → ")
	}
	return strings.Repeat("  ", c.indent) + label
}

// topDown is the answer to --top-down. It has a row for each chain, so that deep calls do not fill the screen.
func (p *page) topDown(r *report.Report) {
	const least = 0.03
	var lost, cpu float64
	for _, branch := range r.TopDown {
		if branch.Depth == 0 {
			lost, cpu = lost+branch.Lost, cpu+branch.CPU
		}
	}
	// Of a tiny loss, any share is noise.
	leastLost := max(lost*least, report.LeastLoss(r.Lost, r.CoreSeconds-r.Idle))
	isSmall := func(lost, used float64) bool { return lost <= leastLost && used <= cpu*least }
	var chains, above []*chain // above has the chain of each depth on the way to a branch
	for _, branch := range r.TopDown {
		if isSmall(branch.Lost, branch.CPU) {
			continue
		}
		own := &chain{Branch: branch}
		if above = above[:min(branch.Depth, len(above))]; len(above) > 0 {
			caller := above[len(above)-1]
			own.indent = caller.indent + 1
			if isSmall(caller.Lost-branch.Lost, caller.CPU-branch.CPU) {
				own = caller
			}
		}
		if own.names == nil {
			chains = append(chains, own)
		}
		own.names = append(own.names, branch.Name)
		above = append(above, own)
	}
	if len(chains) == 0 {
		p.gap()
		p.line("The run was too short to be sampled.")
		return
	}
	var rows [][]string
	for _, c := range chains {
		rows = append(rows, slices.Concat(shareOf(c.Lost, lost), shareOf(c.CPU, cpu), []string{c.label()}))
	}
	p.table(4, []string{"lost", "", "cpu", "", "code, with all that it calls"}, rows)
	p.styled(p.faint, "  In a → b, nearly all of a's time is in b. --json has every call, and the branches under %s.", human.Percent(least))
}

// profileLines is the answer to --profile: the leading functions, each with its hottest lines.
func (p *page) profileLines(r *report.Report) {
	const functions, lines, least = 25, 5, 0.01
	total := cpuOf(r)
	if total == 0 {
		p.gap()
		p.line("The run was too short to be sampled.")
		return
	}
	p.commands(r, functions/2)
	var rows [][]string
	for _, function := range r.Profile[:min(functions, len(r.Profile))] {
		var own []report.Cost
		for _, line := range r.Lines {
			if line.Function == function.Function && line.Module == function.Module && line.Line > 0 && line.Seconds >= total*least && len(own) < lines {
				own = append(own, line)
			}
		}
		place := short(function.Place())
		if len(own) > 1 {
			place = ""
		}
		rows = append(rows, append(shareOf(function.Seconds, total), short(function.Function), place, nativeRemark(function.Code)))
		for _, line := range own {
			if len(own) > 1 {
				rows = append(rows, append(shareOf(line.Seconds, total), "", short(line.Place())))
			}
		}
	}
	p.table(2, []string{"cpu", "share", "function", "line", ""}, rows)
	p.more(len(r.Profile)-functions, "function")
}

func nativeRemark(code report.Code) string {
	if code.Native == "" {
		return ""
	}
	return "mostly in " + short(code.Native)
}

// commands shows the CPU time of so many commands, unless one has nearly all and its functions have names.
func (p *page) commands(r *report.Report, most int) (shown bool) {
	total := cpuOf(r)
	if len(r.Commands) < 2 || len(r.Profile) == 0 || r.Commands[0].Seconds > total*0.9 && !symbol.Unnamed(r.Profile[0].Function) {
		return false
	}
	var rows [][]string
	for _, command := range r.Commands[:min(most, len(r.Commands))] {
		rows = append(rows, append(shareOf(command.Seconds, total), report.ShortCommand(command.Command)))
	}
	p.table(2, []string{"cpu", "share", "command"}, rows)
	p.more(len(r.Commands)-most, "command")
	return true
}

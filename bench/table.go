package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

func table(results []result) string {
	header := slices.Concat([]string{"Measure", untracedName, holdupName}, peerNames, []string{"Target", "Result"})
	var out strings.Builder
	out.WriteString(tableLine(header) + strings.Repeat("|---", len(header)) + "|\n")
	for _, r := range results {
		for _, row := range r.rows {
			out.WriteString(tableLine(r.cells(row)))
		}
	}
	return out.String()
}

func tableLine(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func (r result) cells(row row) []string {
	base := ""
	if s, ok := r.summarize(row.figure, asRead, untracedName); ok {
		base = number(s.Median) + " " + row.figure.unit
	}
	cells := []string{r.name + ": " + row.label, base, r.cell(row, holdupName)}
	for _, peer := range peerNames {
		cells = append(cells, r.cell(row, peer))
	}
	if row.target == nil {
		return append(cells, "", "")
	}
	return append(cells, row.target.String(), r.verdict(row))
}

func (r result) cell(row row, tracer string) string {
	s, ok := r.summarize(row.figure, row.compare, tracer)
	if !ok || row.holdupOnly && tracer != holdupName {
		return ""
	}
	if lower, upper := number(s.Lower), number(s.Upper); lower != upper {
		return fmt.Sprintf("%s (%s to %s)", number(s.Median), lower, upper)
	}
	return number(s.Median)
}

func (r result) verdict(row row) string {
	switch s, ok := r.summarize(row.figure, row.compare, holdupName); {
	case !ok:
		return "not measured"
	case row.target.isMetBy(s.Median):
		return "met"
	default:
		return "MISSED"
	}
}

// number has no exponent, and three significant digits, or four where a ratio near 1 needs them.
func number(value float64) string {
	digits := 3
	if 1 < value && value < 1.5 {
		digits = 4
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64) // it parses what it wrote
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func legend(runs int) string {
	return fmt.Sprintf("Medians, with quartiles in brackets. Interleaved rounds, after a warm-up: at least %d.\n", runs)
}

func notes(results []result) string {
	var out strings.Builder
	for _, r := range results {
		if r.peerSize != 0 && slices.ContainsFunc(r.peers, func(t tracer) bool { return r.has(t.name) }) {
			fmt.Fprintf(&out, "- %s: the peers do 1/%d of the work, scaled up.\n", r.name, r.size/r.peerSize)
		}
		for _, note := range r.notes {
			fmt.Fprintf(&out, "- %s: %s\n", r.name, note)
		}
	}
	if out.Len() == 0 {
		return ""
	}
	return "\n" + out.String()
}

func (r result) has(tracer string) bool {
	_, ok := r.rounds[0][tracer]
	return ok
}

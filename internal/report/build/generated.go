package build

import (
	"slices"

	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/symbol"
)

// generatedCodeHints says how to get names for a JIT compiler's code, if the run spent time in code without any.
func (b *builder) generatedCodeHints(r *report.Report) (hints []string) {
	var total, unnamed float64
	for _, cost := range r.Profile {
		total += cost.Seconds
		if cost.Function == model.Generated {
			unnamed += cost.Seconds
		}
	}
	if unnamed <= total/20 {
		return nil
	}
	for _, p := range b.ix.Processes {
		for _, module := range p.Modules {
			if advice := symbol.PerfMapAdvice(module); advice != "" {
				hints = append(hints, "Code that was compiled while the program ran has no names. To get them, "+advice)
			}
		}
	}
	slices.Sort(hints)
	return slices.Compact(hints)
}

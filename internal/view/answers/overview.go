package answers

import (
	"context"
	"slices"

	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/text"
)

// overviewRows keeps the first screen's answer small. The page takes further rows from the whole report.
const overviewRows = 50

// Overview is what the first screen shows.
type Overview struct {
	text.Summary
	Command []string `json:"command"`
	Lost    float64  `json:"lost_seconds"`
	CPU     float64  `json:"cpu_seconds"`
	// ShowProfile says that CPU time tells more than the causes do.
	ShowProfile bool `json:"show_profile"`
	// Causes has the report's, of which the text explains the first Explained.
	Causes    []Cause `json:"causes"`
	Explained int     `json:"explained"`
	// LeadsWithGPU says that a device did enough for the page to open on it.
	LeadsWithGPU bool           `json:"leads_with_gpu"`
	Blame        []report.Blame `json:"blame"`
	BlameRows    int            `json:"blame_rows"`
	Profile      []report.Cost  `json:"profile"`
	// Candidates are the functions that what-if offers.
	Candidates []string `json:"candidates"`
	// Has lists the panels that have something to show, of those that may not.
	Has []string `json:"has"`
}

// Cause is one of the report's, with the sentences that the text has for it.
type Cause struct {
	report.Cause
	Text text.CauseText `json:"text"`
}

func (a *answers) overview(ctx context.Context, within model.Interval) (any, error) {
	compute := func(ctx context.Context) (any, error) {
		r, err := a.report(ctx, within)
		if err != nil {
			return nil, err
		}
		return overviewOf(r), nil
	}
	if within == model.Always {
		return a.Answer(ctx, "overview", compute)
	}
	return compute(ctx)
}

func overviewOf(r *report.Report) *Overview {
	o := &Overview{
		Summary: text.Summarize(r), Command: r.Command, Lost: r.Lost, ShowProfile: text.ExplainedCauses(r) == 0 || r.LittleLost() || r.Width == 1,
		LeadsWithGPU: r.UsedGPU(), Causes: []Cause{}, Explained: text.ExplainedCauses(r),
		Blame: r.Blame[:min(overviewRows, len(r.Blame))], BlameRows: len(r.Blame),
		Profile: r.Profile[:min(overviewRows, len(r.Profile))], Candidates: candidates(r), Has: []string{},
	}
	for i := range r.Causes {
		o.Causes = append(o.Causes, Cause{r.Causes[i], text.Explain(r, &r.Causes[i])})
	}
	for _, cost := range r.Profile {
		o.CPU += cost.Seconds
	}
	for panel, has := range map[string]bool{
		"locks":      len(r.Objects) > 0,
		"regions":    len(r.Regions)+len(r.ParallelRegions)+len(r.Tasks)+len(r.Curves) > 0,
		"gpu":        r.GPU != nil,
		"ranks":      r.MPI != nil,
		"messages":   r.MPI != nil || slices.ContainsFunc(r.UserMessages, func(pair report.UserMessages) bool { return pair.Messages > 0 }),
		"efficiency": r.Efficiency != nil,
		"resources":  r.IO != nil || len(r.Memory) > 0 || r.Counters != nil,
	} {
		if has {
			o.Has = append(o.Has, panel)
		}
	}
	slices.Sort(o.Has)
	return o
}

package answers

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/view/session"
)

// Snapshot lists the answers that a self-contained page should hold. All are for the whole run.
func Snapshot(ctx context.Context, s *session.Session) ([]session.Wanted, error) {
	a := newAnswers(s)
	r, err := a.report(ctx, model.Always)
	if err != nil {
		return nil, err
	}
	wanted := []session.Wanted{
		{URL: "/api/overview"},
		{URL: "/api/report", Detail: "the tables beyond the first screen", Priority: 1},
		{URL: "/api/sheets", Detail: "the tables beyond the first screen", Priority: 1},
		{URL: "/api/stacks", Detail: "flame graphs and source lines", Priority: 1},
	}
	if s.Other != nil {
		wanted = append(wanted, session.Wanted{URL: "/api/comparison"})
	}
	if slices.Contains(overviewOf(r).Has, "messages") {
		wanted = append(wanted, session.Wanted{URL: "/api/matrix", Detail: "the communication matrix", Priority: 2})
	}
	sources, err := a.sources(ctx)
	return slices.Concat(wanted, sources, predictions(r)), err
}

// sources are the most blamed files. A page is made to be passed on, so even the user's own recording gets none unasked.
func (a *answers) sources(ctx context.Context) (wanted []session.Wanted, err error) {
	const most = 50
	if len(a.SourceDirs) == 0 {
		return nil, nil
	}
	encoded, err := a.wholeStacks(ctx)
	var stacks struct{ Files []File }
	if err == nil {
		err = json.Unmarshal(encoded, &stacks)
	}
	for _, file := range stacks.Files[:min(most, len(stacks.Files))] {
		source, err := a.sourceOf(ctx, file.ID)
		if err != nil {
			return nil, err
		}
		want := session.Wanted{URL: "/api/source?id=" + file.ID, Detail: "the text of some source files", Priority: 2}
		if source.Problem == "" {
			want.Holds = "the text of " + source.Path
		}
		wanted = append(wanted, want)
	}
	return wanted, err
}

// predictions are a few for the leading functions, as each takes a replay. The page's sliders then have these steps.
func predictions(r *report.Report) (wanted []session.Wanted) {
	const functions, step = 3, 50
	names := candidates(r)
	for _, name := range names[:min(functions, len(names))] {
		for percent := step; percent <= 100; percent += step {
			query := url.Values{"cut": {fmt.Sprintf("%s=%d%%", name, percent)}}
			wanted = append(wanted, session.Wanted{URL: "/api/whatif?" + query.Encode(), Detail: "what-if predictions", Priority: 2})
		}
	}
	return wanted
}

// candidates are the code worth speeding up: in turn the leading causes, and the functions that lead on the critical path and in CPU time.
func candidates(r *report.Report) []string {
	const ofEach, most, least = 8, 8, 0.02
	names := []string{}
	add := func(name string) {
		if standIn := strings.HasPrefix(name, "<") && strings.HasSuffix(name, ">"); !standIn && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for i := range ofEach {
		if i < len(r.Causes) && r.Causes[i].Lost > least*r.CoreSeconds {
			add(cmp.Or(r.Causes[i].Function, r.Causes[i].Name))
		}
		if i < len(r.CriticalPath) && r.CriticalPath[i].Seconds-r.CriticalPath[i].Blocked > least*r.Wall {
			add(r.CriticalPath[i].Function)
		}
		if i < len(r.Profile) && r.Profile[i].Seconds > least*r.Wall {
			add(r.Profile[i].Function)
		}
	}
	return names[:min(most, len(names))]
}

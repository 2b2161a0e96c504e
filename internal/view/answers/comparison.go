package answers

import (
	"fmt"
	"net/http"

	"holdup/internal/diff"
	"holdup/internal/model"
	"holdup/internal/report/text"
	"holdup/internal/view/session"
)

// Comparison is what changed from this trace, A, to the other one.
type Comparison struct {
	Verdict string `json:"verdict"`
	// Blocks are what `holdup diff` prints.
	Blocks []text.Block `json:"blocks"`
	*diff.Diff
}

// comparison is always of the whole runs.
func (a *answers) comparison(r *http.Request) (any, error) {
	if a.Other == nil {
		return nil, session.NotFound("there is only one trace: to compare two, run holdup view A B")
	}
	first, err := a.report(r.Context(), model.Always)
	if err != nil {
		return nil, err
	}
	second, err := wholeReport(r.Context(), a.Other)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", a.Other.Dir, err)
	}
	d := diff.Compare(first, second)
	return Comparison{text.DiffVerdict(d), text.DiffSheet(d, a.Dir, a.Other.Dir), d}, nil
}

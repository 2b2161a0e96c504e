package answers

import (
	"context"

	"holdup/internal/model"
	"holdup/internal/report/text"
)

// sheets answers with the tables and sentences of the panels that only show a part of the text report.
func (a *answers) sheets(ctx context.Context, within model.Interval) (any, error) {
	r, err := a.report(ctx, within)
	if err != nil {
		return nil, err
	}
	return text.Sheets(r), nil
}

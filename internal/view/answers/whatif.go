package answers

import (
	"fmt"
	"net/http"
	"slices"

	"holdup/internal/human"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/text"
	"holdup/internal/view/session"
	"holdup/internal/whatif"
)

// Prediction is what some changes would make of the run.
type Prediction struct {
	Verdict string `json:"verdict"`
	// Blocks are what `holdup whatif` prints.
	Blocks []text.Block `json:"blocks"`
	// Futile says of each cut that cannot shorten the run why that is.
	Futile []string `json:"futile"`
	// HasLength says that the predicted run time means something. A server's does not.
	HasLength bool `json:"has_length"`
	*whatif.Answer
}

// whatIf predicts the whole run. Its parameters are the command's flags: cut, balance, no-lock, no-spin and remove may repeat.
func (a *answers) whatIf(r *http.Request) (any, error) {
	query := session.QueryOf(r)
	changes := whatif.Changes{
		Balance: query.Values["balance"], NoLock: query.Values["no-lock"], NoSpin: query.Values["no-spin"], Remove: query.Values["remove"],
		IdealNetwork: query.Has("ideal-network"), Cores: a.Cores,
	}
	for _, spelled := range query.Values["cut"] {
		cut, err := whatif.ParseCut(spelled)
		if err != nil {
			return nil, session.BadRequest("%w", err)
		}
		changes.Cuts = append(changes.Cuts, cut)
	}
	if err := a.replaying.Acquire(r.Context(), 1); err != nil {
		return nil, err
	}
	defer a.replaying.Release(1)
	if err := a.preparePredictor(); err != nil {
		return nil, err
	}
	answer, err := a.predictor.Predict(changes)
	if failure := a.predictor.Err(); failure != nil {
		return nil, failure
	} else if err != nil {
		return nil, session.BadRequest("%w", err)
	}
	whole, err := a.report(r.Context(), model.Always)
	if err != nil {
		return nil, err
	}
	return Prediction{
		Verdict: text.PredictionVerdict(answer), Blocks: text.PredictionSheet(answer), Futile: futileCuts(answer, whole),
		HasLength: hasLength(answer), Answer: answer,
	}, nil
}

func hasLength(answer *whatif.Answer) bool {
	return !answer.Unpredictable && !text.IsOfRequests(answer)
}

// futileCuts explains the cuts of a prediction that saves nothing.
func futileCuts(answer *whatif.Answer, r *report.Report) []string {
	reasons := []string{}
	if !text.IsNoGain(answer) || !hasLength(answer) {
		return reasons
	}
	for _, change := range answer.Changes {
		if change.Kind == "cut" && change.Percent > 0 {
			reasons = append(reasons, whyFutile(change, r))
		}
	}
	return reasons
}

func whyFutile(cut whatif.Change, r *report.Report) string {
	if cut.Seconds*cut.Percent/100 <= r.Wall/500 {
		return fmt.Sprintf("There is next to nothing to cut in %s: it took %s, apart from waiting for other threads.",
			cut.Name, human.Seconds(cut.Seconds))
	}
	at := slices.IndexFunc(r.CriticalPath, func(row report.PathCost) bool { return row.Function != cut.Name })
	if at < 0 {
		return fmt.Sprintf("While %s runs, other threads have just as much to do, and the run still has to wait for them.", cut.Name)
	}
	return fmt.Sprintf("A faster %s would only leave its thread waiting longer for the others. The run's length depends most on %s.",
		cut.Name, r.CriticalPath[at].Function)
}

// preparePredictor does most of a prediction's work, once. It goes on if the slider is moved meanwhile.
func (a *answers) preparePredictor() error {
	if a.predictor != nil {
		return nil
	}
	var predictor *whatif.Predictor
	err := a.Analyze(a.Context(), func(ix *index.Index) error {
		predictor = whatif.New(ix, a.Progress)
		return nil
	})
	if err == nil {
		a.predictor = predictor
	}
	return err
}

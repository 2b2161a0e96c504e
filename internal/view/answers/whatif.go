package answers

import (
	"net/http"

	"holdup/internal/index"
	"holdup/internal/report/text"
	"holdup/internal/view/session"
	"holdup/internal/whatif"
)

// Prediction is what some changes would make of the run.
type Prediction struct {
	Verdict string `json:"verdict"`
	*whatif.Answer
}

// whatIf predicts the whole run. Its parameters are the command's flags: cut, balance, no-lock and no-spin may repeat.
func (a *answers) whatIf(r *http.Request) (any, error) {
	query := session.QueryOf(r)
	changes := whatif.Changes{
		Balance: query.Values["balance"], NoLock: query.Values["no-lock"], NoSpin: query.Values["no-spin"],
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
	return Prediction{text.PredictionVerdict(answer), answer}, nil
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

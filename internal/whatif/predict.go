package whatif

import (
	"cmp"
	"io"

	"holdup/internal/analysis/capacity"
	"holdup/internal/analysis/replay"
	"holdup/internal/analysis/serving"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/progress"
	"holdup/internal/report/build"
)

// Predictor answers one question after another about a run. Making it takes most of the time.
type Predictor struct {
	ix          *index.Index
	recording   *replay.Recording
	namer       *build.Namer
	regionForms map[string]model.Form
	// causes is nil until a name has fitted nothing else.
	causes []build.Target
	// doubtful is nil until a question has needed it.
	doubtful  []doubtful
	deviceUse *deviceUse
	// server predicts for a server's requests, and only that one has their load. It is nil for any other program.
	server *Predictor
	load   *serving.Load
}

// New reads a run's dependencies, with a bar on out, which may be nil. The index must stay open.
func New(ix *index.Index, out io.Writer) *Predictor {
	bar := progress.New(out, "replaying", int64(ix.Length))
	defer bar.Done()
	hosts := capacity.Analyze(ix, 0)
	recording := replay.Prepare(ix, hosts, nil, bar.Part(int64(ix.Length), int64(ix.Length)))
	p := &Predictor{ix: ix, recording: recording, namer: build.NewNamer(ix), regionForms: regionForms(ix.Trace)}
	p.server = p.underLoad(serving.Find(ix, capacity.ParkedOn(hosts...)))
	return p
}

// Close frees it. An error means that its answers are not to be trusted.
func (p *Predictor) Close() error { return p.recording.Close() }

// Err is what Close would return.
func (p *Predictor) Err() error { return p.recording.Err() }

// Predict answers a single question.
func Predict(ix *index.Index, changes Changes) (*Answer, error) {
	p := New(ix, nil)
	answer, err := p.Predict(changes)
	return answer, cmp.Or(p.Close(), err)
}

// Predict replays the run with some changes. An error says what is wrong with them.
func (p *Predictor) Predict(changes Changes) (*Answer, error) {
	q := &question{
		Predictor: p, changes: []Change{}, remaining: map[replay.Place]float64{}, syncPoints: map[replay.SyncPoint]bool{},
		locks: map[model.ObjectID]bool{}, turns: map[model.ObjectID]bool{},
	}
	if err := q.ask(changes); err != nil {
		return nil, err
	}
	a := q.answer(changes)
	if p.server != nil {
		a = q.answerForServer(a, changes)
	}
	return a, nil
}

func (q *question) answer(changes Changes) *Answer {
	scenario := replay.Scenario{Cut: q.cutOf, Balanced: func(m replay.SyncPoint) bool { return q.syncPoints[m] }, Unlocked: q.locks, Unawaited: q.turns, Cores: changes.Cores}
	outcome := q.recording.Replay(scenario)
	a := &Answer{
		Schema: Schema, Command: append([]string{}, q.ix.Command...), Cores: q.recording.Cores(scenario), Wall: q.recording.Length().Seconds(),
		Predicted: outcome.Length.Seconds(), Low: outcome.Low.Seconds(), High: outcome.High.Seconds(),
		Saving: (q.recording.Length() - outcome.Length).Seconds(), Changes: q.changes, Caveats: []Caveat{},
	}
	q.addCaveats(a, outcome, q.unseenSaving(changes))
	return a
}

// question is some changes, as far as their names have been looked up.
type question struct {
	*Predictor
	changes []Change
	// remaining is the share of its time that a place keeps, if that is not all.
	remaining  map[replay.Place]float64
	syncPoints map[replay.SyncPoint]bool
	// locks and turns are the objects that nobody is to wait for. The turns are what a server makes its own locks of.
	locks, turns map[model.ObjectID]bool
	// unsampled lists the cuts whose time rests on too few samples.
	unsampled []Change
}

func (q *question) ask(changes Changes) (err error) {
	for _, cut := range changes.Cuts {
		err = cmp.Or(err, cut.check(), q.cut(cut))
	}
	for _, name := range changes.Balance {
		err = cmp.Or(err, q.balance(name))
	}
	for _, name := range changes.NoLock {
		err = cmp.Or(err, q.unlock(name))
	}
	for _, name := range changes.NoSpin {
		err = cmp.Or(err, q.removeSpin(name))
	}
	for _, text := range changes.Remove {
		err = cmp.Or(err, q.remove(text))
	}
	if changes.IdealNetwork {
		err = cmp.Or(err, q.idealNetwork())
	}
	return err
}

func (q *question) cutOf(place replay.Place) float64 {
	if remaining, isCut := q.remaining[place]; isCut {
		return 1 - remaining
	}
	return 0
}

func (q *question) shorten(place replay.Place, share float64) {
	q.remaining[place] = (1 - q.cutOf(place)) * (1 - share)
}

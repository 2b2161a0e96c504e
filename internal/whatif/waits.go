package whatif

import (
	"slices"

	"holdup/internal/analysis/replay"
	"holdup/internal/format"
	"holdup/internal/model"
)

// codeAliases are the ways to name the code at a stack, the fullest first.
func (p *Predictor) codeAliases(stack model.StackID) []string {
	code := p.namer.Code(stack)
	aliases := []string{code.String(), code.Function}
	if code.Line > 0 {
		aliases = append(aliases, code.Place())
	}
	return aliases
}

// objectAliases begin with the report's name. An object without a symbol also goes by where it was first contended.
func (p *Predictor) objectAliases(id model.ObjectID, kind format.WaitKind) []string {
	name := p.namer.Object(id)
	aliases := []string{name, kind.String() + " " + name}
	if kind == format.WaitGIL {
		aliases = append(aliases, kind.String(), "GIL", "the GIL", "interpreter's lock", "the interpreter's lock")
	}
	if p.ix.Objects[id].Variable == "" {
		aliases = append(aliases, p.codeAliases(p.ix.FirstWait[id])...)
	}
	return aliases
}

func (p *Predictor) syncPointAliases(m replay.SyncPoint) []string {
	switch {
	case m.Kind == format.WaitInit:
		return nil
	case m.Kind != format.WaitBarrier:
		return append(p.codeAliases(m.Site), p.ix.Names[m.Name])
	case m.Region != model.UnknownStack:
		return append(p.codeAliases(m.Region), p.codeAliases(m.Site)...)
	}
	return append(p.objectAliases(m.Object, m.Kind), p.codeAliases(m.Site)...)
}

// offer adds something's aliases, of which only the first is worth listing.
func (known names) offer(aliases []string, time model.Nanos) {
	for _, alias := range aliases {
		known[alias], time = known[alias]+time, 0
	}
	delete(known, "")
}

func (q *question) balance(text string) error {
	known, syncPoints := names{}, q.recording.SyncPoints[1:]
	for _, m := range syncPoints {
		known.offer(q.syncPointAliases(m.SyncPoint), max(1, m.Waited))
	}
	name, err := known.find(text, "barrier, parallel region or collective")
	if err != nil {
		return q.balanceCause(text, err)
	}
	q.balancePoints(name, func(point replay.SyncPoint) bool { return slices.Contains(q.syncPointAliases(point), name) })
	return nil
}

// balancePoints evens out the work before the chosen points, as one change with a name.
func (q *question) balancePoints(name string, chosen func(replay.SyncPoint) bool) {
	change := Change{Kind: "balance", Name: name}
	for _, m := range q.recording.SyncPoints[1:] {
		if chosen(m.SyncPoint) {
			q.syncPoints[m.SyncPoint], change.Seconds = true, change.Seconds+m.Waited.Seconds()
		}
	}
	q.note(change)
}

func (q *question) unlock(text string) error {
	known := names{}
	for id, lock := range q.recording.Locks {
		known.offer(q.objectAliases(id, lock.Kind), lock.Waited)
	}
	name, err := known.find(text, "contended lock")
	if err != nil {
		return q.unlockCause(text, err)
	}
	q.unlockAll(name, func(id model.ObjectID) bool {
		return slices.Contains(q.objectAliases(id, q.recording.Locks[id].Kind), name)
	})
	return nil
}

// unlockAll lets nobody wait for the chosen locks, as one change with a name.
func (q *question) unlockAll(name string, chosen func(model.ObjectID) bool) {
	var waited model.Nanos
	for id, lock := range q.recording.Locks {
		if chosen(id) {
			q.locks[id], waited = true, waited+lock.Waited
		}
	}
	q.removeContention()
	q.note(Change{Kind: "no-lock", Name: name, Seconds: waited.Seconds()})
}

// note lists a change once, however often it was asked for.
func (q *question) note(change Change) {
	if !slices.Contains(q.changes, change) {
		q.changes = append(q.changes, change)
	}
}

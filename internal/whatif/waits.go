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
		aliases = append(aliases, kind.String())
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
		return err
	}
	change := Change{Kind: "balance", Name: name}
	for _, m := range syncPoints {
		if slices.Contains(q.syncPointAliases(m.SyncPoint), name) {
			q.syncPoints[m.SyncPoint], change.Seconds = true, change.Seconds+m.Waited.Seconds()
		}
	}
	q.note(change)
	return nil
}

func (q *question) unlock(text string) error {
	known := names{}
	for id, lock := range q.recording.Locks {
		known.offer(q.objectAliases(id, lock.Kind), lock.Waited)
	}
	name, err := known.find(text, "contended lock")
	if err != nil {
		return err
	}
	var waited model.Nanos
	for id, lock := range q.recording.Locks {
		if slices.Contains(q.objectAliases(id, lock.Kind), name) {
			q.locks[id], waited = true, waited+lock.Waited
		}
	}
	q.note(Change{Kind: "no-lock", Name: name, Seconds: waited.Seconds()})
	return nil
}

// note lists a change once, however often it was asked for.
func (q *question) note(change Change) {
	if !slices.Contains(q.changes, change) {
		q.changes = append(q.changes, change)
	}
}

package whatif

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"holdup/internal/analysis/replay"
	"holdup/internal/model"
	"holdup/internal/report"
	"holdup/internal/report/build"
)

// commandsAround yields the names of the command that a stack was taken in, and of those that started it: each as it
// was typed, as the report shortens it, and as its program.
func (p *Predictor) commandsAround(stack model.StackID) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, id := range p.ix.CommandChain(p.ix.Stacks.Command(stack)) {
			command := &p.ix.Commands[id]
			if !yield(command.Line) || !yield(report.ShortCommand(command.Line)) || !yield(command.Program) {
				return
			}
		}
	}
}

// causesNamed returns the report's causes that go by a name, with or without the place that the text adds. Finding the
// causes takes about as long as a report does, so that is only done for a name which fits nothing else.
func (p *Predictor) causesNamed(text string) (named []*build.Target) {
	if p.causes == nil {
		targets, _ := build.Targets(p.ix) // The index keeps the error, and closing it reports that.
		p.causes = append([]build.Target{}, targets...)
	}
	text = strings.TrimSpace(text)
	for i := range p.causes {
		if cause := &p.causes[i]; text == cause.Name || text == cause.Label() || text == cause.Function && text != "" {
			named = append(named, cause)
		}
	}
	return named
}

// cutCause cuts the code of a cause, and reports whether there is one of that name.
func (q *question) cutCause(cut Cut) (found bool, err error) {
	causes := q.causesNamed(cut.Name)
	if len(causes) == 0 {
		return false, nil
	}
	return true, q.cutPlaces(causes[0].Name, cut.Percent, func(place replay.Place) bool {
		return !place.HandOff && slices.ContainsFunc(causes, func(cause *build.Target) bool { return cause.Covers(place.Stack) })
	})
}

// balanceCause evens out the work that a cause makes uneven. It returns notFound if no cause has that name.
func (q *question) balanceCause(text string, notFound error) error {
	causes := q.causesNamed(text)
	if len(causes) == 0 {
		return notFound
	}
	delays := func(point replay.SyncPoint) bool {
		return slices.ContainsFunc(causes, func(cause *build.Target) bool { return cause.Delays(point) })
	}
	at := slices.IndexFunc(q.recording.SyncPoints[1:], func(m replay.SyncTime) bool { return delays(m.SyncPoint) })
	if at < 0 {
		return fmt.Errorf("%q makes nobody wait at a barrier or collective: to see what a faster one would save, use --cut", causes[0].Name)
	}
	name := causes[0].Name
	if aliases := q.syncPointAliases(q.recording.SyncPoints[1+at].SyncPoint); len(aliases) > 0 {
		name = aliases[0]
	}
	q.balancePoints(name, delays)
	return nil
}

// unlockCause takes away the locks that a cause holds, and the turns that it makes a server's requests take. It returns
// notFound if no cause has that name.
func (q *question) unlockCause(text string, notFound error) error {
	causes := q.causesNamed(text)
	if len(causes) == 0 {
		return notFound
	}
	var locks []model.ObjectID
	takesTurns := false
	for _, cause := range causes {
		locks = append(locks, cause.Locks(q.recording)...)
		if turns := cause.Turns(); len(turns) > 0 {
			takesTurns = true
			maps.Copy(q.turns, turns)
			q.note(Change{Kind: "no-lock", Name: "the turns at " + cause.Name, Seconds: cause.Wait})
		}
	}
	if len(locks) == 0 && takesTurns {
		return nil
	}
	if len(locks) == 0 {
		return fmt.Errorf("%q holds no lock that others wait for: to see what a faster one would save, use --cut", causes[0].Name)
	}
	name := "the locks of " + causes[0].Name
	if len(locks) == 1 {
		name = q.namer.Object(locks[0])
	}
	q.unlockAll(name, func(id model.ObjectID) bool { return slices.Contains(locks, id) })
	return nil
}

package carry

import (
	"slices"
	"testing"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

func TestEveryPairedKindHasARule(t *testing.T) {
	for code, event := range spec.Events {
		kind := format.Kind(code)
		if hasRule := pairedRules[kind] != nil || isRangeEdge(kind); hasRule != (spec.Lifetimes[event.Name] == spec.Paired) {
			t.Errorf("%s: pairedRules must have the kinds whose lifetime is spec.Paired, and no others", event.Name)
		}
	}
}

func texts(events []*format.Event) (lines []string) {
	for _, event := range events {
		lines = append(lines, event.Text(1))
	}
	return lines
}

func TestThreadKeepsWhatIsOpen(t *testing.T) {
	thread := NewThread(NewTables())
	var want []*format.Event
	for _, step := range []struct {
		event *format.Event
		stays bool
	}{
		{format.Start{}.At(1), true},
		{format.Begin{Kind: format.WaitInit}.At(2), true},
		{format.End{}.At(3), true},
		{format.Inside{Region: 7}.At(4), true},
		{format.Enter{Region: 8}.At(5), false},
		{format.Sample{Stack: 1, Held: []uint64{64}}.At(6), false},
		{format.Begin{Kind: format.WaitCondition}.At(7), false},
		{format.Expired{}.At(8), false},
		{format.End{}.At(9), false},
		{format.Leave{}.At(10), false},
		{format.Exec{PID: 5, Path: "/missing"}.At(11), false},
		{format.ExecFailed{PID: 5}.At(12), false},
		{format.Send{Tag: 3}.At(13), false},
		{format.Sample{Stack: 2, Held: []uint64{128}}.At(14), true},
		{format.Begin{Kind: format.WaitCondition, Object: 4}.At(15), true},
		{format.Expired{}.At(16), true},
	} {
		thread.Add(step.event)
		if step.stays {
			want = append(want, step.event)
		}
	}
	if got := texts(thread.Events()); !slices.Equal(got, texts(want)) {
		t.Errorf("kept %q, want %q", got, texts(want))
	}
}

func TestNeededFollowsReferences(t *testing.T) {
	definitions := []*format.Event{
		format.Stack{ID: 1}.At(0), format.Stack{ID: 2, Callers: 1}.At(0), format.Stack{ID: 3, Callers: 2}.At(0),
		format.Stack{ID: 4}.At(0), format.Thread{ID: 1, Entry: 4}.At(0), format.Stack{ID: 5, Callers: 1}.At(0),
	}
	var ids IDs
	ids.Use(format.Sample{Stack: 3}.At(1))
	needed := ids.Needed(definitions, func(definition *format.Event) bool { return HasID(definition.Kind) })
	if !slices.Equal(needed, definitions[:5]) {
		t.Errorf("needed are %q", texts(needed))
	}
}

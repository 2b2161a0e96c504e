package events_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/events"
	"holdup/internal/export/exporttest"
	"holdup/internal/index"
	"holdup/internal/model"
)

func TestTotalsAgreeWithTheDump(t *testing.T) {
	for _, fixture := range exporttest.Fixtures {
		t.Run(string(fixture), func(t *testing.T) {
			t.Parallel()
			dir := fixture.Write(t)
			p := open(t, dir, func(ix *index.Index) events.Options {
				part, _ := fixture.Select(ix)
				return events.Options{Selection: part, Kinds: events.Everything, Raw: events.AllRaw()}
			})
			checkRules(t, p)
			want, got := exporttest.Expect(t, dir, fixture.Select), sum(p)
			exporttest.Compare(t, "waits", want.Waits, got.Waits)
			got.Waits = want.Waits
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func sum(p *events.Player) *exporttest.Expected {
	got := &exporttest.Expected{
		Processes: len(p.Processes), Threads: len(p.Threads), Marks: map[string]int{}, Curves: map[string]int{}, Events: map[string]int{},
		Regions: exporttest.Totals{}, Calls: exporttest.Totals{}, Ranges: exporttest.Totals{}, Waits: exporttest.Totals{},
	}
	for _, thread := range p.Threads {
		entered := map[events.TrackID][]model.Nanos{}
		for _, e := range eventsOf(p.Play(thread)) {
			switch name := p.Trace.RegionName(e.Region); e.Kind {
			case events.Enter:
				entered[e.Track] = append(entered[e.Track][:e.Depth], e.Time)
			case events.Leave:
				map[bool]exporttest.Totals{true: got.Calls, false: got.Regions}[e.Track == events.Calls].Add(name, e.Time-entered[e.Track][e.Depth])
			case events.WaitBegin:
				got.Waits.Add(events.WaitName(p.Trace, &e), e.Until-e.Time)
			case events.RangeStart:
				got.Ranges.Add(name, e.Until-e.Time)
			case events.Mark:
				got.Marks[name]++
			case events.Curve:
				got.Curves[name]++
			case events.Send:
				got.Sends, got.Bytes = got.Sends+1, got.Bytes+e.Message.Bytes
			case events.Receive:
				if got.Receives++; e.Message.Whole {
					got.Messages++
				}
			case events.CollectiveBegin:
				got.Collectives++
			case events.Raw:
				got.Events[e.Raw.Kind.String()]++
			}
		}
	}
	return got
}

package exporttest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"

	"holdup/internal/dump"
	"holdup/internal/events"
	"holdup/internal/index"
	"holdup/internal/model"
)

// Expected is what the dump of a fixture says, within the selection. Names are as recorded.
type Expected struct {
	Processes, Threads int
	// Regions has functions and annotations, and Calls a runtime's calls.
	Regions, Calls, Ranges Totals
	// Waits go by events.WaitName. The dump cannot tell where a barrier turns into the pool's idleness, so
	// Compare takes "pool" for "barrier", and compares only the time of that.
	Waits Totals
	// Marks and Curves count by name.
	Marks, Curves map[string]int
	// Sends and Receives include user messages. Messages counts those with both ends, and Bytes what was sent.
	Sends, Receives, Messages, Collectives int
	Bytes                                  int64
	// Events counts the dump's lines by the recorded event's name, but for definitions and what lies in a pause.
	Events map[string]int
}

// line is one of `holdup dump --json`.
type line struct {
	Seconds                     float64
	PID, TID                    int
	Event, Object, Track, Group string
	Kind, Name                  any
	Region                      struct{ Track, Name string }
	Range, ID                   uint64
	Peer, Tag, Unmatched        int64
	Bytes, Length               int64
}

// Expect pairs up the lines of a dump by rules of its own. It takes only the threads' lives and gaps from the index.
func Expect(t *testing.T, dir string, choose func(*index.Index) (events.Selection, error)) *Expected {
	t.Helper()
	var listing bytes.Buffer
	_, dumpErr := dump.Write(t.Context(), &listing, dir, dump.Options{JSON: true, Within: model.Always})
	ix, err := index.Open(context.Background(), dir, index.Options{})
	if err = cmp.Or(dumpErr, err); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = ix.Close() }()
	part, err := choose(ix)
	if err != nil {
		t.Fatal(err)
	}
	r := newTally(ix.Trace, part.Resolve(ix.Trace))
	for decoder := json.NewDecoder(&listing); decoder.More(); {
		var l line
		if err := decoder.Decode(&l); err != nil {
			t.Fatal(err)
		}
		if l.Event == "gpu_kernel" {
			r.addKernel(fmt.Sprint(l.Name), model.Nanos(l.Length))
		}
		if l.TID == 0 { // A GPU's runtime has reported it.
			continue
		}
		now := model.Nanos(math.Round(l.Seconds * 1e9))
		if at := slices.IndexFunc(ix.Threads, func(thread *model.Thread) bool {
			return thread.Process.PID == l.PID && thread.TID == l.TID && thread.Begin <= now && now <= thread.End
		}); at >= 0 && (l.Event != "exec" || now > ix.Threads[at].Begin) { // An exec is of the image before.
			r.threads[at].take(now, &l)
		}
	}
	return r.finish()
}

// recorded undoes what JSON does to invalid UTF-8.
func recorded(name string) string {
	for _, hostile := range HostileNames {
		if name == string([]rune(hostile)) {
			return hostile
		}
	}
	return name
}

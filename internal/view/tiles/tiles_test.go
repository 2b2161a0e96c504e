package tiles

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"holdup/internal/testenv"
	"holdup/internal/tracetest"
	"holdup/internal/view/session"
)

func init() { testenv.SeedProperties(60) }

var stateNames = [stateCount]string{
	work: "work", offCPU: "off-cpu", wasting: "waste", lockWait: "lock", barrierWait: "barrier", messageWait: "message", otherWait: "wait",
	gpuWait: "gpu", spinning: "spin", blocked: "blocked", idle: "idle", unrecorded: "unrecorded",
}

func equal[T any](t rapid.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func ms(seconds float64) float64 { return math.Round(seconds*1e6) / 1e3 }

// viewer asks the routes as the page does.
type viewer struct {
	rapid.TB
	session *session.Session
	mux     *http.ServeMux
	wanted  []session.Wanted
	layout  Layout
}

// open waits for all lanes. Close its session.
func open(t rapid.TB, dir string) *viewer {
	t.Helper()
	s, err := session.Open(dir, 0)
	if err != nil {
		t.Fatal(err)
	}
	v := &viewer{TB: t, session: s, mux: http.NewServeMux()}
	Routes(v.mux, s)
	if v.wanted, err = Snapshot(s.Context(), s); err != nil {
		t.Fatal(err)
	}
	v.layout = get[Layout](v, "layout")
	return v
}

func view(t *testing.T, run *tracetest.Run) *viewer {
	t.Helper()
	v := open(t, run.Write(t, t.TempDir()))
	t.Cleanup(v.session.Close)
	return v
}

func (v *viewer) ask(url string) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	v.mux.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, url, nil))
	return answer
}

func get[T any](v *viewer, route string, args ...any) (answer T) {
	v.Helper()
	got := v.ask("/api/" + fmt.Sprintf(route, args...))
	if got.Code != http.StatusOK || json.Unmarshal(got.Body.Bytes(), &answer) != nil {
		v.Fatalf("%s: %d %s", fmt.Sprintf(route, args...), got.Code, got.Body)
	}
	return answer
}

// lane returns the first of a kind.
func (v *viewer) lane(among []int, kind LaneKind) int {
	v.Helper()
	for _, lane := range among {
		if v.layout.Lanes[lane].Kind == kind {
			return lane
		}
	}
	v.Fatalf("there is no lane of %s in %+v", kind, v.layout)
	return 0
}

// top returns the tile that has all of a lane.
func (v *viewer) top(lane int) (Tile, []Label) {
	v.Helper()
	answer := get[Tiles](v, "tiles?index=0&lanes=%d&level=%d", lane, v.layout.TopLevel)
	if len(answer.Tiles) != 1 {
		v.Fatalf("lane %d has %+v", lane, answer)
	}
	return answer.Tiles[0], answer.Labels
}

// slices lists a lane's wide slices as "depth name begin-end", in milliseconds.
func (v *viewer) slices(lane int) (all []string) {
	v.Helper()
	tile, labels := v.top(lane)
	for _, row := range tile.Rows {
		for i, label := range row.Label {
			all = append(all, fmt.Sprintf("%d %s %g-%g", row.Depth, labels[label].Name, ms(row.Begin[i]), ms(row.End[i])))
		}
	}
	return all
}

func inMilliseconds(totals Totals) map[string]float64 {
	named := map[string]float64{}
	for state, seconds := range totals {
		if ms(seconds) != 0 {
			named[stateNames[state]] = ms(seconds)
		}
	}
	return named
}

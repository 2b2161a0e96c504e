package control

import (
	"path/filepath"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"holdup/internal/record"
	"holdup/internal/record/tracedir"
)

func TestRequestsDuringTheDelay(t *testing.T) {
	for name, test := range map[string]struct {
		requests map[int]Request // by minute
		want     string          // a letter a minute: recording or paused
	}{
		"none":            {nil, "pppRRppp"},
		"an early resume": {map[int]Request{0: Resume}, "RRpppppp"},
		"a pause":         {map[int]Request{1: Pause, 5: Resume}, "pppppRRp"},
		"both":            {map[int]Request{0: Resume, 1: Pause, 6: Resume}, "RpppppRR"},
	} {
		synctest.Test(t, func(t *testing.T) {
			launch := &record.Launch{Dir: t.TempDir(), StreamDir: t.TempDir()}
			room, err := NewRoom(launch.StreamDir)
			if err != nil {
				t.Fatal(err)
			}
			defer room.Close()
			if err := (Plan{Delay: 3 * time.Minute, Duration: 2 * time.Minute}).Start(launch, room); err != nil {
				t.Fatal(err)
			}
			go launch.Watchers[0](t.Context())
			var got []byte
			var last word
			for minute := range len(test.want) {
				if request := test.requests[minute]; request != "" {
					last = last.followedBy(request)
					if err := last.write(filepath.Join(launch.Dir, tracedir.ControlFile)); err != nil {
						t.Fatal(err)
					}
				}
				time.Sleep(30 * time.Second)
				got = append(got, "Rp"[min(atomic.LoadUint64(&room.Paused), 1)])
				time.Sleep(30*time.Second - time.Millisecond)
			}
			if string(got) != test.want {
				t.Errorf("%s: %s, not %s", name, got, test.want)
			}
		})
	}
}

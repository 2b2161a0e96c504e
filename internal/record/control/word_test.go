package control

import (
	"os"
	"path/filepath"
	"testing"

	"holdup/internal/testenv"

	"pgregory.net/rapid"
)

func init() { testenv.SeedProperties(100) }

// Each command reads every rank's file and then delivers to each, and the ranks serve, in any order.
func TestSimultaneousRequestsLeaveAllRanksAlike(t *testing.T) {
	const ranks = 3
	var rooms [ranks]*Room
	var paths [ranks]string
	for i := range rooms {
		dir := t.TempDir()
		room, err := NewRoom(dir)
		if err != nil {
			t.Fatal(err)
		}
		defer room.Close()
		rooms[i], paths[i] = room, filepath.Join(dir, "requests")
	}
	rapid.Check(t, func(t *rapid.T) {
		var answers [ranks]word
		for i, path := range paths {
			answers[i], rooms[i].Paused = nothingAsked, 0
			if err := os.WriteFile(path, nothingAsked.bytes(), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		var sent []word
		rank := rapid.IntRange(0, ranks-1)
		t.Repeat(map[string]func(*rapid.T){
			"start": func(t *rapid.T) {
				found, _ := readWord(paths[rank.Draw(t, "rank")])
				sent = append(sent, found.followedBy(rapid.SampledFrom([]Request{Pause, Resume}).Draw(t, "request")))
			},
			"write, whatever the file has by now": func(t *rapid.T) {
				if len(sent) > 0 {
					_ = rapid.SampledFrom(sent).Draw(t, "word").write(paths[rank.Draw(t, "rank")])
				}
			},
			"serve": func(t *rapid.T) {
				i := rank.Draw(t, "rank")
				serve(rooms[i], paths[i], &answers[i])
			},
		})
		for i, path := range paths {
			for _, request := range sent {
				_, _ = request.deliver(path)
				serve(rooms[i], path, &answers[i])
				if done, err := request.deliver(path); !done || err != nil {
					t.Fatalf("rank %d has not answered %d: %v", i, request, err)
				}
			}
			if rooms[i].Paused != rooms[0].Paused {
				t.Fatalf("rank %d has %d, and rank 0 has %d", i, rooms[i].Paused, rooms[0].Paused)
			}
		}
	})
}

package tiles

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const maxMatches = 50

// having returns a test for names that have some text, in any case.
func having(text string) func(name string) bool {
	text = strings.ToLower(text)
	return func(name string) bool { return strings.Contains(strings.ToLower(name), text) }
}

func (p *picture) search(wanted func(string) bool) *Matches {
	found := map[[2]string]*Match{}
	add := func(m Match) {
		if known := found[[2]string{m.Kind, m.Name}]; known != nil {
			known.Count += m.Count
		} else {
			found[[2]string{m.Kind, m.Name}] = &m
		}
	}
	for _, from := range p.stores {
		for _, label := range from.labels {
			if label.Key.Kind != "" && label.Count > 0 && wanted(label.Key.Name) {
				add(Match{Name: label.Key.Name, Kind: label.Key.Kind, Count: label.Count})
			}
		}
	}
	for i, thread := range p.layout.Threads {
		if wanted(thread.Name) {
			add(Match{Name: thread.Name, Kind: threadMatch, Count: 1, Thread: &i})
		}
	}
	for _, process := range p.layout.Processes {
		if process.Rank == nil {
			continue
		}
		if name := fmt.Sprint("rank ", *process.Rank); wanted(name) {
			add(Match{Name: name, Kind: threadMatch, Count: 1, Thread: &process.Threads[0]})
		}
	}
	matches := make([]Match, 0, len(found))
	var occurrences int64
	for _, m := range found {
		matches = append(matches, *m)
		if m.Kind != threadMatch {
			occurrences += m.Count
		}
	}
	slices.SortFunc(matches, func(a, b Match) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), len(a.Name)-len(b.Name), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind))
	})
	return &Matches{matches[:min(len(matches), maxMatches)], max(0, len(matches)-maxMatches), occurrences, p.layout.Loading}
}

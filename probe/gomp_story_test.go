package probe_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"holdup/internal/format"
)

// gompStory tells what a thread did in teams. A wait's content is in brackets, and "task" is work inside one.
func (im *image) gompStory(master bool) string {
	var told []string
	for id, events := range im.events {
		if (im.threads[id].TID == im.PID) != master {
			continue
		}
		for _, event := range events {
			if phrase := im.gompPhrase(event); phrase != "" {
				told = append(told, phrase)
			}
		}
	}
	return strings.NewReplacer("[ ]", "[]", "[ ", "[", " ]", "]").Replace(strings.Join(told, " "))
}

func (im *image) gompPhrase(event *format.Event) string {
	switch event.Kind {
	case format.KindTeamBegin:
		return "begin" + im.gompSite(event.TeamBegin().Stack)
	case format.KindTeamEnter:
		return "enter"
	case format.KindTeamEnd:
		return fmt.Sprint("end/", event.TeamEnd().Threads)
	case format.KindBegin:
		begin := event.Begin()
		if begin.Kind == format.WaitWork {
			return "task["
		}
		return begin.Kind.String() + im.gompObject(begin.Object) + im.gompSite(begin.Stack) + "["
	case format.KindEnd:
		return "]"
	case format.KindRelease:
		return "release" + im.gompObject(event.Release().Object) + im.gompSite(event.Release().Stack)
	case format.KindHold:
		return "hold"
	}
	return ""
}

// gompObject names a global by its name, and a team by how many others were seen before it.
func (im *image) gompObject(id uint64) string {
	if name := im.globals[id]; name != "" {
		return ":" + name
	}
	teams := map[uint64]bool{}
	for _, event := range im.all(format.KindTeamBegin) {
		address := im.objects[event.TeamBegin().Team].Address
		if id != 0 && address == im.objects[id].Address {
			return fmt.Sprint(":team", len(teams))
		}
		teams[address] = true
	}
	return ""
}

// gompSite leaves out the suffix that the compiler gives an outlined function.
func (im *image) gompSite(stack uint64) string {
	functions := im.functions(stack)
	if len(functions) == 0 {
		return "@nowhere"
	}
	name, _, _ := strings.Cut(functions[0], ".")
	return "@" + name
}

// wantGompStory takes a regular expression in which brackets stand for themselves.
func (im *image) wantGompStory(t *testing.T, master bool, want string) {
	t.Helper()
	pattern := "^" + strings.NewReplacer("[", `\[`, "]", `\]`).Replace(want) + "$"
	if got := im.gompStory(master); !regexp.MustCompile(pattern).MatchString(got) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// wantRegions checks that each region has ended, and that each member of its team took part.
func (im *image) wantRegions(t *testing.T, want int) {
	t.Helper()
	begun, ends, workers := len(im.all(format.KindTeamBegin)), im.all(format.KindTeamEnd), 0
	for _, end := range ends {
		workers += int(end.TeamEnd().Threads) - 1
	}
	if entered := len(im.all(format.KindTeamEnter)); begun != want || len(ends) != want || entered != workers {
		t.Errorf("%d regions begun and %d ended, of %d; %d workers entered, of %d", begun, len(ends), want, entered, workers)
	}
}

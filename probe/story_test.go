package probe_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"holdup/internal/format"
)

// story tells what each thread did, one thread a line, without samples. Threads go by their routines,
// objects by their globals, and stacks by their innermost function of the program's.
func (im *image) story() []string {
	var lines []string
	for _, id := range slices.Sorted(maps.Keys(im.events)) {
		var told []string
		for _, event := range im.events[id] {
			if event.Kind == format.KindEnd {
				told[len(told)-1] += ending(event.End())
			} else if phrase := im.tell(event); phrase != "" {
				told = append(told, phrase)
			}
		}
		lines = append(lines, im.threadName(id)+": "+strings.Join(told, ", "))
	}
	return lines
}

func (im *image) tell(event *format.Event) string {
	switch event.Kind {
	case format.KindStart, format.KindSample, format.KindWithin, format.KindExpired, format.KindWoken, format.KindPreempted, format.KindSampleDetail:
		return ""
	case format.KindCreate:
		return "create " + im.threadName(event.Create().Thread) + im.site(event.Create().Stack)
	case format.KindDetach:
		return "detach" + im.objectName(event.Detach().Handle)
	case format.KindRename:
		return fmt.Sprintf("rename%s %q", im.objectName(event.Rename().Handle), event.Rename().Name)
	case format.KindBegin:
		return im.tellWait(event.Begin())
	case format.KindRelease:
		release := event.Release()
		if slices.Contains(im.channels, release.Object) {
			return "" // Whether a write finds its reader waiting is up to the scheduler.
		}
		return fmt.Sprintf("release%s%s wakes %d", im.objectName(release.Object), im.site(release.Stack), release.Wakes)
	case format.KindFork:
		return "fork" + im.site(event.Fork().Stack)
	}
	return event.Kind.String()
}

func (im *image) tellWait(begin format.Begin) string {
	phrase := begin.Kind.String() + im.objectName(begin.Object)
	if begin.Timed != 0 {
		phrase = "timed " + phrase
	}
	if begin.Mutex != 0 {
		phrase += " with" + im.objectName(begin.Mutex)
	}
	for id, thread := range im.threads {
		if thread.TID == begin.Holder {
			phrase += " held by " + im.threadName(id)
		}
	}
	return phrase + im.site(begin.Stack)
}

func ending(end format.End) string {
	if end.Code != 0 {
		return " = " + unix.ErrnoName(syscall.Errno(end.Code))
	}
	return " = 0"
}

func (im *image) threadName(id uint64) string {
	if entry := im.functions(im.threads[id].Entry); len(entry) > 0 {
		return entry[0]
	}
	if im.threads[id].TID == im.PID {
		return "main"
	}
	return "?"
}

func (im *image) objectName(id uint64) string {
	if slices.Contains(im.channels, id) {
		return ""
	}
	if id == 0 {
		return ""
	}
	if name := im.globals[id]; name != "" {
		return " " + name
	}
	for _, thread := range slices.Backward(slices.Sorted(maps.Keys(im.threads))) {
		if im.objects[im.threads[thread].Handle].Address == im.objects[id].Address {
			return " " + im.threadName(thread)
		}
	}
	return " ?"
}

func (im *image) site(stack uint64) string {
	for _, function := range im.functions(stack) {
		if !strings.Contains(function, "std::") && !strings.HasPrefix(function, "__gthread") {
			return " in " + function
		}
	}
	return " nowhere"
}

func (im *image) wantStory(t *testing.T, want ...string) {
	t.Helper()
	if got := im.story(); !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// tells reports whether any thread's story has a phrase.
func (im *image) tells(phrase string) bool {
	return strings.Contains(strings.Join(im.story(), "\n"), phrase)
}

func (im *image) wantPhrase(t *testing.T, phrase string) {
	t.Helper()
	if !im.tells(phrase) {
		t.Errorf("no %q in\n%s", phrase, strings.Join(im.story(), "\n"))
	}
}

// wantStories runs a program with each set of arguments, and compares the story of its first image.
func wantStories(t *testing.T, source string, stories map[string][]string) {
	for args, story := range stories {
		parallel(t, args, func(t *testing.T) {
			runCase(t, source, args)[0].wantStory(t, story...)
		})
	}
}

func runCase(t *testing.T, source, args string) trace {
	t.Helper()
	return launch{}.record(t, append([]string{program(t, source)}, strings.Fields(args)...)...)
}

package probe_test

import (
	"slices"
	"strings"
	"testing"

	"holdup/internal/format"
)

const (
	omptMaster = "fork1 barrier1 join1/2"
	omptWorker = "pool enter1 barrier1"
)

var omptRegions = []string{"fork1 barrier1 barrier1 join1/2 " + omptMaster, omptWorker + " barrier1 enter1 barrier1"}

func TestOmptStories(t *testing.T) {
	const depth = 300
	deep := strings.Repeat("taskwait [task [", depth-1) + "taskwait [task]" + strings.Repeat("]]", depth-1)
	for name, story := range map[string][]string{
		"regions":         omptRegions,
		"nested":          {omptMaster, "pool enter1 fork2 barrier2 join2/2 barrier1", "pool enter2 barrier2"},
		"serialized":      {"fork1 fork2 fork3 barrier3 join3/2 join2/1 join1/1", "pool enter3 barrier3"},
		"task_in_barrier": {omptMaster, omptWorker + " [task]"},
		"taskwaits":       {"fork1 " + strings.Repeat("taskwait [task] ", 3) + "barrier1 join1/2", omptWorker},
		"deep_tasks":      {"fork1 " + deep + " barrier1 join1/2", omptWorker},
		"uncontended":     nil,
		"forks":           {omptMaster, omptWorker},
	} {
		onLibomp(t, name, func(t *testing.T, im *image) {
			im.wantOmptStory(t, story...)
			if name == "task_in_barrier" {
				im.wantSamplesIn(t, "compute")
			}
			if name == "forks" && len(im.all(format.KindCreate)) != 1 {
				t.Errorf("the worker is not created in %q", im.story())
			}
			if name == "uncontended" && len(im.all(format.KindRelease))+len(im.all(format.KindHold)) > 0 {
				t.Errorf("lock events in %q", im.story())
			}
		})
	}
}

func TestOmptNamesRegionsAndBarriers(t *testing.T) {
	onLibomp(t, "regions", func(t *testing.T, im *image) {
		regions := im.all(format.KindTeamBegin)
		for _, region := range regions {
			if site := im.site(region.TeamBegin().Stack); !strings.Contains(site, "regions") {
				t.Errorf("a region%s", site)
			}
		}
		if regions[0].TeamBegin().Stack == regions[1].TeamBegin().Stack {
			t.Error("two regions have one stack")
		}
		for _, event := range im.all(format.KindBegin) {
			if begin := event.Begin(); begin.Kind.String() == "barrier" && begin.Stack != 0 && len(im.functions(begin.Stack)) == 0 {
				t.Error("a barrier has a stack outside the program")
			}
		}
	})
}

// Waking a sleeper and creating a thread both come between the fork and the master's own start.
func TestOmptForkPrecedesEveryWorker(t *testing.T) {
	onLibomp(t, "crowd", func(t *testing.T, im *image) {
		begins, ends, enters := im.all(format.KindTeamBegin), im.all(format.KindTeamEnd), im.all(format.KindTeamEnter)
		if len(begins) != 20 || len(ends) != 20 || len(im.all(format.KindCreate)) != 4 {
			t.Fatalf("%q", im.story())
		}
		for i, end := range ends {
			members := uint64(1)
			for _, enter := range enters {
				if begins[i].Ticks <= enter.Ticks && enter.Ticks <= end.Ticks {
					members++
				}
			}
			if members != end.TeamEnd().Threads {
				t.Errorf("region %d has %d of its %d threads", i, members, end.TeamEnd().Threads)
			}
		}
	})
}

func TestOmptDoacross(t *testing.T) {
	onLibomp(t, "doacross", func(t *testing.T, im *image) { im.wantOmptDoacross(t) })
}

// The first iteration has nothing to wait for, but its call may be too slow to count as brief.
func (im *image) wantOmptDoacross(t *testing.T) {
	t.Helper()
	if story := im.omptStory(); len(story) != 2 || story[1] != "pool enter1 taskwait barrier1" {
		t.Errorf("%q", story)
	}
}

func TestOmptLeague(t *testing.T) {
	onLibomp(t, "league", func(t *testing.T, im *image) {
		if begins, ends := len(im.all(format.KindTeamBegin)), len(im.all(format.KindTeamEnd)); begins != 3 || ends != 3 {
			t.Errorf("%q", im.omptStory())
		}
	})
}

func TestOmptOddTasksLeaveNoWaitOpen(t *testing.T) {
	onLibomp(t, "odd_tasks", func(t *testing.T, im *image) {
		master := im.omptStory()[0]
		if !strings.HasPrefix(master, "fork1 taskwait [task") || !strings.HasSuffix(master, "] taskwait [task] barrier1 join1/2") {
			t.Error(master)
		}
		im.wantSamplesIn(t, "compute")
	})
}

// omptWait is a wait for a lock, by the address of that.
type omptWait struct {
	format.Begin
	address, from, to uint64
}

func (im *image) omptWaitsOf(kind string) (waits []omptWait) {
	for _, events := range im.events {
		for i, event := range events {
			if event.Kind != format.KindBegin || event.Begin().Kind.String() != kind {
				continue
			}
			if kind == "mutex" && !(omptTeller{image: im}).isPrograms(event.Begin().Object) {
				continue
			}
			end := events[i+slices.IndexFunc(events[i:], func(e *format.Event) bool { return e.Kind == format.KindEnd })]
			waits = append(waits, omptWait{event.Begin(), im.objects[event.Begin().Object].Address, event.Ticks, end.Ticks})
		}
	}
	return waits
}

func (im *image) omptReleasedDuring(wait omptWait) bool {
	return slices.ContainsFunc(im.all(format.KindRelease), func(event *format.Event) bool {
		return im.objects[event.Release().Object].Address == wait.address && wait.from <= event.Ticks && event.Ticks <= wait.to
	})
}

func TestOmptContendedLocks(t *testing.T) {
	for name, kind := range map[string]string{
		"plain_lock": "mutex", "nested_lock": "mutex", "critical": "critical", "ordered": "ordered",
	} {
		onLibomp(t, name, func(t *testing.T, im *image) {
			waits := im.omptWaitsOf(kind)
			if kind == "ordered" { // The first turn may be too slow to count as brief.
				waits = slices.DeleteFunc(waits, func(wait omptWait) bool { return wait.Holder == 0 })
			}
			if len(waits) != 1 || waits[0].Holder != im.PID || len(im.functions(waits[0].Stack)) == 0 {
				t.Fatalf("%+v in %q", waits, im.story())
			}
			// Only a sample just after the release can push it out of the wait.
			if !im.omptReleasedDuring(waits[0]) && !im.omptSampledSoonAfter(waits[0]) {
				t.Errorf("no release during %+v", waits[0])
			}
			for _, sample := range im.samplesIn("compute") {
				if !slices.Equal(sample.Held, []uint64{waits[0].address}) {
					t.Errorf("a sample holds %x", sample.Held)
				}
			}
			if len(im.all(format.KindHold)) > 0 {
				t.Error("a lock is still held")
			}
		})
	}
}

func (im *image) omptSampledSoonAfter(wait omptWait) bool {
	return slices.ContainsFunc(im.all(format.KindRelease), func(release *format.Event) bool {
		return im.objects[release.Release().Object].Address == wait.address &&
			slices.ContainsFunc(im.all(format.KindSample), func(sample *format.Event) bool { return sample.Ticks == release.Ticks })
	})
}

func TestOmptFailedTestIsNoWait(t *testing.T) {
	onLibomp(t, "failed_tests", func(t *testing.T, im *image) {
		im.wantOmptStory(t, omptMaster, omptWorker)
		im.wantSamplesIn(t, "compute")
	})
}

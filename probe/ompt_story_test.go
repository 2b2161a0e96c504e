package probe_test

import (
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/testenv"
)

// omptStory tells each thread's part in OpenMP, one thread a line. A wait is followed by what ran inside
// it in brackets. Teams are numbered by address as they appear.
func (im *image) omptStory() []string {
	teller := omptTeller{im, map[uint64]int{}}
	var lines []string
	for _, id := range slices.Sorted(maps.Keys(im.events)) {
		if line := teller.thread(im.events[id]); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

type omptTeller struct {
	*image
	teams map[uint64]int
}

var omptWaits = []string{"barrier", "taskwait", "pool", "critical", "atomic", "ordered"}

func (o omptTeller) team(object uint64) int {
	address := o.objects[object].Address
	if o.teams[address] == 0 {
		o.teams[address] = len(o.teams) + 1
	}
	return o.teams[address]
}

func (o omptTeller) thread(events []*format.Event) string {
	var words []string
	var open []string // the word that closes each open wait
	for _, event := range events {
		switch event.Kind {
		case format.KindTeamBegin:
			words = append(words, fmt.Sprintf("fork%d", o.team(event.TeamBegin().Team)))
		case format.KindTeamEnter:
			words = append(words, fmt.Sprintf("enter%d", o.team(event.TeamEnter().Team)))
		case format.KindTeamEnd:
			words = append(words, fmt.Sprintf("join%d/%d", o.team(event.TeamEnd().Team), event.TeamEnd().Threads))
		case format.KindBegin:
			word, closer := o.wait(event.Begin())
			words, open = append(words, word), append(open, closer)
		case format.KindEnd:
			words, open = append(words, open[len(open)-1]), open[:len(open)-1]
		}
	}
	line := strings.Join(strings.Fields(strings.Join(words, " ")), " ")
	return strings.NewReplacer(" [ ]", "", "[ ", "[", " ]", "]").Replace(line)
}

// wait leaves out the waits of the runtime's own locks, which depend on timing.
func (o omptTeller) wait(begin format.Begin) (word, closer string) {
	kind := begin.Kind.String()
	switch {
	case begin.Kind == 0:
		return "task [", "]"
	case kind == "barrier":
		return fmt.Sprintf("barrier%d [", o.team(begin.Object)), "]"
	case slices.Contains(omptWaits, kind), kind == "mutex" && o.isPrograms(begin.Object):
		return kind + " [", "]"
	}
	return "", ""
}

func (o omptTeller) isPrograms(object uint64) bool {
	return slices.Contains([]string{"lock", "nest_lock"}, o.globals[object])
}

func (im *image) wantOmptStory(t *testing.T, want ...string) {
	t.Helper()
	if got := im.omptStory(); !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func libompPath(t *testing.T) string {
	t.Helper()
	clang := testenv.Tool(t, "clang", "clang")
	output := must[[]byte](t)(exec.CommandContext(t.Context(), clang, "-print-file-name=libomp.so.5").Output())
	path := strings.TrimSpace(string(output))
	if !filepath.IsAbs(path) {
		testenv.Missing(t, "libomp", "libomp-dev")
	}
	return path
}

// omptProgram builds the cases for libomp, in one of omptBuilds.
func omptProgram(t *testing.T, build string, flags ...string) string {
	t.Helper()
	flags = append(flags, "-fopenmp", "-g", libompPath(t), "-ldl")
	if build == "clang++" {
		build, flags = "clang", append(flags, "--driver-mode=g++", "-Wno-deprecated")
	}
	return compile(t, build, "ompt_cases.c", flags...)
}

var omptBuilds = []string{"clang", "clang++", "gcc"}

// omptRun returns the images of a command, after that of env.
func omptRun(t *testing.T, l launch, settingsAndCommand ...string) trace {
	t.Helper()
	env := []string{testenv.Tool(t, "env", "coreutils"), "KMP_USE_YIELD=1", "OMP_CANCELLATION=true", "KMP_WARNINGS=false"}
	return l.unharmed(t, append(env, settingsAndCommand...)...)[1:]
}

// onLibomp checks a case in every build and under both wait policies.
func onLibomp(t *testing.T, name string, check func(t *testing.T, im *image)) {
	for _, build := range omptBuilds {
		for _, policy := range []string{"active", "passive"} {
			if build == "clang++" && policy == "active" {
				continue // It calls the runtime as C does.
			}
			parallel(t, name+" "+build+" "+policy, func(t *testing.T) {
				images := omptRun(t, launch{}, "OMP_WAIT_POLICY="+policy, omptProgram(t, build), name)
				for _, im := range images {
					if len(im.gaveUp) > 0 {
						t.Errorf("gave up: %q", im.gaveUp)
					}
					check(t, im)
				}
			})
		}
	}
}

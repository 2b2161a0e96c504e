package probe_test

import (
	"slices"
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/testenv"
)

// inGompModes runs a test without optimisation and with threads that sleep, then with tail calls and spinning.
func inGompModes(t *testing.T, name string, test func(t *testing.T, optimisation, policy string)) {
	for optimisation, policy := range map[string]string{"-O0": "passive", "-O2": "active"} {
		parallel(t, name+optimisation, func(t *testing.T) { test(t, optimisation, policy) })
	}
}

// traceGomp returns the image of a program that must print the same as it does untraced.
func traceGomp(t *testing.T, policy string, args ...string) *image {
	t.Helper()
	env := []string{"env", "OMP_NUM_THREADS=2", "OMP_CANCELLATION=true", "OMP_WAIT_POLICY=" + policy}
	return launch{}.unharmed(t, slices.Concat(env, args)...)[1]
}

func TestGompWaits(t *testing.T) {
	// A story is that of the master and of its worker, with @ for the case's function.
	type story struct{ master, worker string }
	const closing = "barrier:team0@["
	inRegion := func(master, worker string) story {
		return story{"begin@ " + master + " " + closing + "] end/2", "enter " + worker + " " + closing}
	}
	locked := func(kind, lock string) story { return inRegion("release:"+lock+"@", kind+":"+lock+"@[]") }
	awaited := func(content string) story {
		return story{"begin@( release:team0@)+ taskwait@[" + content + "] " + closing + "] end/2", "enter " + closing + "task[]"}
	}
	fourBarriers := "(" + closing + "] ){4}"
	stories := map[string]story{
		"regions": {`(begin@ barrier:team\d@[] end/2 ?){2}`, "enter " + closing + `] enter barrier:team\d@[`},
		// A copy ends in two barriers.
		"barriers":        inRegion(fourBarriers+closing+"]", fourBarriers+closing+"]"),
		"critical":        locked("critical", "omp_critical"),
		"named":           locked("critical", `\S*table`),
		"atomic":          locked("atomic", "omp_atomic"),
		"simple_lock":     locked("mutex", "lock"),
		"nested_lock":     locked("mutex", "nest_lock"),
		"uncontended":     {},
		"ordered":         inRegion("(ordered@[] )?release@ release@", "ordered@[]"),
		"doacross":        {"begin@ " + closing + "] end/2", "enter taskwait@[] " + closing},
		"taskwait":        awaited(""),
		"taskwait_depend": awaited(""),
		"taskgroup":       awaited(""),
		"undeferred":      awaited("task[]"),
		"taskloop":        awaited("task[]"),
	}
	check := func(t *testing.T, name, policy string, flags ...string) {
		im := traceGomp(t, policy, compile(t, "gcc", "gomp_waits.c", append(flags, "-fopenmp")...), name)
		im.wantGompStory(t, true, strings.ReplaceAll(stories[name].master, "@", "@"+name))
		im.wantGompStory(t, false, strings.ReplaceAll(stories[name].worker, "@", "@"+name))
	}
	for name := range stories {
		inGompModes(t, name, func(t *testing.T, optimisation, policy string) { check(t, name, policy, optimisation) })
	}
	for _, name := range []string{"simple_lock", "nested_lock"} {
		parallel(t, "old "+name, func(t *testing.T) { check(t, name, "passive", "-DOLD_LOCKS") })
	}
}

func gompWaitsProgram(t *testing.T) string {
	t.Helper()
	return compile(t, "gcc", "gomp_waits.c", "-O0", "-fopenmp")
}

func TestGompTeamOfOneHasNoBarriers(t *testing.T) {
	im := traceGomp(t, "passive", "OMP_THREAD_LIMIT=1", gompWaitsProgram(t), "regions")
	im.wantGompStory(t, true, `(begin@regions end/1 ?){2}`)
}

func TestGompNesting(t *testing.T) {
	im := traceGomp(t, "passive", gompWaitsProgram(t), "nested")
	im.wantGompStory(t, true, "begin@nested begin@nested barrier:team1@nested[] end/3 (barrier:team0@nested[] ){2}end/2")
	im.wantRegions(t, 2)
}

func TestGompTaskInBarrierIsSampled(t *testing.T) {
	traceGomp(t, "passive", gompWaitsProgram(t), "sampled_task").wantSamplesIn(t, "compute")
	traceGomp(t, "passive", gompWaitsProgram(t), "sampled_target").wantSamplesIn(t, "compute")
}

func TestGompChildKnowsNoTeam(t *testing.T) {
	trace := launch{}.unharmed(t, gompWaitsProgram(t), "fork_in_task")
	trace[0].wantRegions(t, 1)
	trace[1].wantGompStory(t, true, "")
}

func TestGompForms(t *testing.T) {
	for name, regions := range map[string]int{"loops": 9, "ordered": 9, "reductions": 2, "cancellation": 1, "tasks": 2} {
		for _, compiler := range []string{"gcc", "g++"} {
			inGompModes(t, name+" "+compiler, func(t *testing.T, optimisation, policy string) {
				im := traceGomp(t, policy, compile(t, compiler, "gomp_forms.c", optimisation, "-fopenmp"), name)
				im.wantRegions(t, regions)
				if len(im.all(format.KindHold)) > 0 {
					t.Error("a lock is still held")
				}
			})
		}
	}
}

func TestGompLegacyRegions(t *testing.T) {
	inGompModes(t, "gcc", func(t *testing.T, optimisation, policy string) {
		traceGomp(t, policy, compile(t, "gcc", "gomp_calls.c", optimisation, "-fopenmp"), "legacy").wantRegions(t, 9)
	})
}

func TestGompRunsOutOfTaskStubs(t *testing.T) {
	im := traceGomp(t, "passive", compile(t, "gcc", "gomp_calls.c", "-O0", "-fopenmp"), "many_tasks")
	if len(im.gaveUp) != 1 || !strings.Contains(im.gaveUp[0], "task constructs") {
		t.Errorf("gave up on %q", im.gaveUp)
	}
}

func TestGompFortran(t *testing.T) {
	testenv.Tool(t, "gfortran", "gfortran")
	inGompModes(t, "gfortran", func(t *testing.T, optimisation, policy string) {
		im := traceGomp(t, policy, compile(t, "gfortran", "gomp_fortran.f90", optimisation, "-fopenmp"))
		im.wantRegions(t, 1)
		im.wantGompStory(t, true, `begin@\w+ barrier:team0.* end/2 .*hold hold`)
	})
}

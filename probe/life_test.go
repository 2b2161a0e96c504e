package probe_test

import (
	"testing"

	"holdup/internal/format"
)

func TestThreadLife(t *testing.T) {
	const timeout = "timed semaphore never in time_out = ETIMEDOUT"
	wantStories(t, "life.c", map[string][]string{
		"by_return": {
			"main: create parent in by_return, join parent in by_return = 0, exit",
			"parent: create returner in parent, join returner in parent = 0, finish",
			"returner: finish",
		},
		"by_exit":  {"main: create leaver in by_exit, join leaver in by_exit = 0, exit", "leaver: finish"},
		"by_death": {"main: create sleeper in by_death, exit", "sleeper: semaphore never in sleeper"},
		"by_cancel": {
			"main: create sleeper in by_cancel, join sleeper in by_cancel = 0, exit",
			"sleeper: semaphore never in sleeper = ECANCELED, finish",
		},
		"failed_joins": {
			"main: create sleeper in failed_joins, timed join sleeper in failed_joins = ETIMEDOUT, " +
				"timed join sleeper in failed_joins = ETIMEDOUT, detach sleeper, join sleeper in failed_joins = EINVAL, exit",
			"sleeper: semaphore never in sleeper",
		},
		"names": {
			`main: create sleeper in names, rename sleeper "other", rename main "a name that is ", exit`,
			"sleeper: semaphore never in sleeper",
		},
		"late_events": {
			"main: create key_user in late_events, join key_user in late_events = 0, " + timeout + ", exit",
			"key_user: " + timeout + ", finish",
		},
		"main_leaves": {"main: create survivor in main_leaves, finish", "survivor: " + timeout + ", finish"},
	})
}

func TestC11Threads(t *testing.T) {
	im := runCase(t, "life.c", "c11")[0]
	im.wantPhrase(t, "main: create c11_waiter in c11, release c11_lock in c11 wakes 1, "+
		"release c11_changed in c11 wakes 1, join c11_waiter in c11 = 0, exit")
	im.wantPhrase(t, "c11_waiter: mutex c11_lock held by main in c11_waiter = 0")
	im.wantPhrase(t, "condition c11_changed with c11_lock in c11_waiter = 0")
}

func TestEveryThreadFinishes(t *testing.T) {
	for _, name := range []string{"many_threads", "signal_before_start"} {
		im := runCase(t, "life.c", name)[0]
		created, finished := len(im.all(format.KindCreate)), len(im.all(format.KindFinish))
		if finished < created || finished != len(im.threads)-1 {
			t.Errorf("%s: %d threads were created, %d started and %d finished", name, created, len(im.threads)-1, finished)
		}
	}
}

func TestJumpsOutOfWaits(t *testing.T) {
	const timeout = "timed semaphore never in time_out = ETIMEDOUT"
	wantStories(t, "jumps.cc", map[string][]string{
		"by_forced_unwind": {
			"main: create cancelled in by_forced_unwind, join cancelled in by_forced_unwind = 0, exit",
			"cancelled: semaphore never in cancelled = ECANCELED, " + timeout + ", finish",
		},
		"out_of_once": {"main: " + timeout + ", " + timeout + ", exit"},
	})
	parallel(t, "by_longjmp", func(t *testing.T) {
		im := runCase(t, "jumps.cc", "by_longjmp")[0]
		im.wantPhrase(t, "semaphore never in wait_for_ever = ECANCELED, "+timeout+", exit")
		im.wantSamplesIn(t, "carry_on_deeper")
	})
}

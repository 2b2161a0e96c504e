package probe_test

import (
	"strings"
	"testing"

	"holdup/internal/format"
)

func TestBlockedCalls(t *testing.T) {
	builds := map[string][]string{"plain": nil, "fortified": {"-O2", "-D_FORTIFY_SOURCE=2"}}
	for kind, calls := range map[string]string{
		"sleep":    "sleep nanosleep clock_nanosleep empty_select",
		"signal":   "pause",
		"poll":     "poll select epoll eventfd",
		"socket":   "socket recv",
		"terminal": "terminal",
		"file":     "open",
		"pipe":     "pipe getc fgets getline fread fscanf fputs fwrite fprintf fflush",
	} {
		for call := range strings.FieldsSeq(calls) {
			for build, flags := range builds {
				parallel(t, call+" "+build, func(t *testing.T) {
					im := launch{}.record(t, compile(t, "gcc", "blocked.c", flags...), "in_"+call)[0]
					im.wantPhrase(t, kind+" in in_"+call+" = 0")
				})
			}
		}
	}
}

func TestBlockedBehindStreamLock(t *testing.T) {
	im := runCase(t, "blocked.c", "behind_stream_lock")[0]
	im.wantPhrase(t, "flusher: pipe in flusher")
	im.wantPhrase(t, "printer: pipe in printer")
}

func TestCallsThatDoNotBlockLeaveNothing(t *testing.T) {
	for _, name := range []string{"never_blocking", "slow_after_sleep"} {
		im := runCase(t, "blocked.c", name)[0]
		const pageFaults = 10 // which may really put a call to sleep
		if count := len(im.all(format.KindBegin)); count > pageFaults {
			t.Errorf("%s has %d blocked calls", name, count)
		}
		if count := len(im.all(format.KindRelease)); count > 0 {
			t.Errorf("%s has %d releases, though nobody waits", name, count)
		}
	}
}

func TestInterruptedWaitForAFileLock(t *testing.T) {
	runCase(t, "blocked.c", "in_flock")[0].wantPhrase(t, "file-lock in in_flock = EINTR")
}

package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"holdup/internal/report"
	"holdup/internal/testenv"
)

func TestWaitsThroughChannels(t *testing.T) {
	program := compile(t, filepath.Join(t.TempDir(), "channels"), "gcc", "testdata/planted/channels.c", "-O1", "-lrt")
	for args, want := range map[string]struct{ kind, channel string }{
		"pipe read": {"pipe", "pipe:["}, "pipe write": {"pipe", "pipe:["}, "pipe stdio": {"pipe", "pipe:["},
		"pipe select": {"poll", "pipe:["}, "pipe exit": {"poll", "pipe:["},
		"pair read": {"socket", "a socket pair"}, "pair write": {"socket", "a socket pair"}, "pair edge": {"poll", "a socket pair"},
		"unix read": {"socket", "server.socket"}, "unix accept": {"socket", "server.socket"},
		"tcp read": {"socket", "127.0.0.1:"}, "tcp epoll": {"poll", "127.0.0.1:"}, "tcp accept": {"socket", "127.0.0.1:"},
		"tcp fcntl-mode": {"socket", "127.0.0.1:"}, "unix ioctl-mode": {"socket", "server.socket"},
		"udp poll": {"poll", "127.0.0.1:"}, "eventfd edge": {"poll", "eventfd"},
		"signal epoll": {"poll", "signals to process"}, "signal sigwait": {"signal", "signals to process"},
		"group epoll": {"poll", "signals to process group"}, "group sigwait": {"signal", "signals to process group"},
		"pipe high-select": {"poll", "pipe:["}, "pipe select-all": {"poll", "pipe:["},
		"mq read": {"pipe", "/holdup-test-"}, "mq poll": {"poll", "/holdup-test-"}, "msg read": {"pipe", "message queue"},
		"flock wait": {"file-lock", "/data"}, "fcntl wait": {"file-lock", "/data"}, "fcntl retry": {"file-lock", "/data"},
		"sysv-lock wait": {"sysv-lock", "semaphore set"},
	} {
		t.Run(args, func(t *testing.T) {
			r := analyzed(t, slices.Concat([]string{program}, strings.Fields(args), []string{t.TempDir()})...)
			rows, preempted := ownRows(r)
			if !slices.ContainsFunc(rows, func(row report.Blame) bool {
				return row.Function == "produce" && row.Kind == want.kind && row.Wait+preempted > 0.01 && strings.Contains(row.Note, want.channel)
			}) {
				t.Errorf("no wait of kind %s on %s is blamed on produce: %+v", want.kind, want.channel, r.Blame)
			}
		})
	}

	t.Run("a write that the probe cannot see", func(t *testing.T) {
		r := analyzed(t, program, "pair", "unseen", t.TempDir())
		if !slices.ContainsFunc(r.Blame, func(row report.Blame) bool {
			return row.Function == "await" && row.Kind == "unexplained" && row.Wait > 0.01
		}) {
			t.Errorf("the wait is not unexplained: %+v", r.Blame)
		}
	})
}

// The process that takes the lock ends at once. The shell and its children hold it, through the descriptor that they share.
func TestScriptHoldsTheLockThatFlockTook(t *testing.T) {
	testenv.Tool(t, "flock", "util-linux")
	const waiter = `flock lock true 9>&- & until grep -q -- "-> FLOCK.* $! " /proc/locks; do :; done`
	const work = `awk 'BEGIN { for (i = 0; i < 2000000; i++) sum += i }'`
	for name, script := range map[string]string{
		"exit":    `(flock 9; ` + waiter + `; ` + work + `; :) 9>lock; flock lock true`,
		"close":   `exec 9>lock; flock 9; ` + waiter + `; ` + work + ` 9>&-; exec 9>&-; wait`,
		"replace": `exec 9>lock; flock 9; ` + waiter + `; ` + work + ` 9>&-; exec 9>/dev/null; wait`,
		"unlock":  `exec 9>lock; flock 9; ` + waiter + `; ` + work + ` 9>&-; flock -u 9; wait`,
	} {
		t.Run(name, func(t *testing.T) {
			r := analyzed(t, "sh", "-c", `cd "$0"; `+script, t.TempDir())
			if !slices.ContainsFunc(r.Blame, func(row report.Blame) bool {
				return row.Kind == "file-lock" && strings.Contains(row.Module, "awk") && row.Wait > 0
			}) {
				t.Errorf("the wait for the lock is not blamed on awk: %+v", r.Blame)
			}
		})
	}
}

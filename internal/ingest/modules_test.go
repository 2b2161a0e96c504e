package ingest

import (
	"testing"

	"holdup/internal/model"
)

func TestProgramIsNamedAsItWasStarted(t *testing.T) {
	for _, c := range []struct{ started, executable, want string }{
		{"/usr/bin/redis-server", "/usr/bin/redis-check-rdb", "redis-server"},
		{"-bash", "/usr/bin/bash", "bash"},
		{"postgres: checkpointer", "/usr/bin/postgres", "postgres"},
		{"/proc/self/exe", "/opt/app", "app"},
		{"", "/opt/app", "app"},
		{"venv/bin/python", "/usr/bin/python3.11", "python3.11"},
	} {
		if got := programName(&model.ProcessFacts{Command: []string{c.started}, Executable: c.executable}); got != c.want {
			t.Errorf("%s, started as %q, is called %q", c.executable, c.started, got)
		}
	}
}

func TestPackagedModulesAreToldFromTheUsersOwn(t *testing.T) {
	for path, want := range map[string]bool{
		"/usr/lib/gcc/x86_64-linux-gnu/12/cc1": true, "/lib/x86_64-linux-gnu/libz.so.1": true, "/home/me/venv/lib/python3.12/site-packages/a.so": true,
		"/home/me/app": false, "/usr/local/lib/libmine.so": false,
	} {
		if isInstalled(path) != want {
			t.Errorf("isInstalled(%q) is not %v", path, want)
		}
	}
}

package probe_test

import (
	"path/filepath"
	"testing"

	"holdup/internal/format"
	"holdup/internal/testenv"
)

const childWork = "timed semaphore never in child_work = ETIMEDOUT"

func TestChildrenAreFollowed(t *testing.T) {
	for _, c := range []struct {
		name, parent string
		images       int
		forked       uint64
	}{
		{"by_fork", "fork in by_fork, ", 2, 1},
		{"by_bare_fork", "fork in by_bare_fork, ", 2, 1},
		{"by_system_call", "fork in by_system_call, ", 2, 1},
		{"by_clone", "fork in by_clone, ", 2, 1},
		{"by_daemon", "fork in by_daemon, ", 3, 1},
		{"by_exec", "fork in by_exec, ", 3, 0},
		{"by_fexecve", "fork in by_fexecve, ", 3, 0},
		{"by_search", "fork in by_search, ", 4, 0},
		{"by_vfork", "exec, ", 2, 0},
		{"by_spawn", "exec, ", 2, 0},
		{"by_system", "", 3, 0},
		{"by_popen", "", 3, 0},
	} {
		parallel(t, c.name, func(t *testing.T) {
			if c.name == "by_vfork" || c.name == "by_spawn" {
				skipIfEmulated(t, "vfork is fork")
			}
			trace := runCase(t, "children.c", c.name)
			if len(trace) != c.images {
				t.Fatalf("%d images, want %d", len(trace), c.images)
			}
			parent, last := trace[0], trace[len(trace)-1]
			parent.wantStory(t, "main: "+c.parent+"child in "+c.name+" = 0, exit")
			last.wantStory(t, "main: "+childWork+", exit")
			if last.Forked != c.forked || trace[1].Parent != parent.PID || len(parent.gaveUp) > 0 {
				t.Errorf("%+v (%q) started %+v", parent.Process, parent.gaveUp, last.Process)
			}
			holder, reaped := parent.all(format.KindBegin)[0].Begin().Holder, parent.all(format.KindEnd)[0].End().Child
			if child := trace[1].PID; c.parent != "" && (holder != child || reaped != child) {
				t.Errorf("it waited for %d and reaped %d, but started %d", holder, reaped, child)
			}
		})
	}
}

func TestChildrenByDescriptorAreFollowed(t *testing.T) {
	skipIfEmulated(t, "there is no newer glibc")
	roots, _ := filepath.Glob(testenv.Conda(t, "glibc-2.39") + "/*/sysroot")
	loaders, _ := filepath.Glob(roots[0] + "/lib64/ld-linux*")
	trace := launch{}.record(t, compile(t, "gcc", "children.c", "--sysroot="+roots[0], "-B"+roots[0]+"/usr/lib64", "-L"+roots[0]+"/usr/lib64",
		"-Wl,--disable-new-dtags,-rpath="+roots[0]+"/lib64,--dynamic-linker="+loaders[0]), "by_pidfd_spawn")
	if len(trace) != 3 {
		t.Fatalf("%d images", len(trace))
	}
	for i, child := range trace[1:] {
		child.wantStory(t, "main: "+childWork+", exit")
		if announced := trace[0].all(format.KindExec)[i].Exec().PID; announced != child.PID {
			t.Errorf("it announced %d, and started %d", announced, child.PID)
		}
	}
}

func TestFailedExec(t *testing.T) {
	runCase(t, "children.c", "by_exec")[1].wantStory(t, "main: exec, exec_failed, exec")
}

func TestOnlyReapingIsAWait(t *testing.T) {
	const round = "fork in wait_forms, child in wait_forms = 0, "
	runCase(t, "children.c", "wait_forms")[0].wantStory(t, "main: "+round+round+"killed, exit")
}

func TestUntracedShellIsReported(t *testing.T) {
	if trace := runCase(t, "children.c", "shell_out_of_reach"); len(trace) != 1 || len(trace[0].gaveUp) != 1 {
		t.Errorf("%d images, and it gave up on %q", len(trace), trace[0].gaveUp)
	}
}

func TestForkAmongThreads(t *testing.T) {
	trace := runCase(t, "children.c", "fork_among_threads")
	if len(trace) != 31 {
		t.Errorf("%d images", len(trace))
	}
	for _, child := range trace[1:] {
		child.wantStory(t, "main: "+childWork+", exit")
	}
}

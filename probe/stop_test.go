package probe_test

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"holdup/internal/format"
	"holdup/internal/testenv"
	"holdup/probe"
)

func (im *image) wantStop(t *testing.T, code syscall.Errno) {
	t.Helper()
	if im.stop != uint64(code) {
		t.Errorf("recording stopped with errno %d, want %d", im.stop, code)
	}
}

func TestRecordingStopsAndProgramGoesOn(t *testing.T) {
	for name, code := range map[string]syscall.Errno{
		"size_limit": syscall.EFBIG, "directory_vanishes": syscall.ENOENT,
		"strict_seccomp": syscall.EPERM, "seccomp_filter": syscall.EPERM,
	} {
		parallel(t, name, func(t *testing.T) {
			if code == syscall.EPERM {
				skipIfEmulated(t, "there is no seccomp")
			}
			launch{}.unharmed(t, program(t, "resources.c"), name)[0].wantStop(t, code)
		})
	}
}

func TestFullDisk(t *testing.T) {
	skipIfEmulated(t, "madvise claims to reserve space and does not")
	unshare, small, kept := testenv.Tool(t, "unshare", "util-linux"), t.TempDir(), t.TempDir()
	if exec.Command(unshare, "-rm", "mount", "-t", "tmpfs", "none", small).Run() != nil {
		t.Skip("this process may not make a mount namespace")
	}
	// The second run finds the disk full from its start.
	script := `mount -t tmpfs -o size=200k none "$1" && for run in 1 2; do
		LD_PRELOAD="$3" ` + probe.TraceVariable + `="$1" "$4" many_waits || exit
		cat /dev/zero >>"$1/filler" 2>/dev/null
	done; cp "$1"/*.raw "$2"`
	got := launch{}.run(t, nil, []string{unshare, "-rm", "sh", "-c", script, "sh", small, kept, buildProbe(t, "gcc"), program(t, "resources.c")})
	if got != (outcome{"done\ndone\n", success}) {
		t.Fatal(got)
	}
	readTrace(t, kept)[0].wantStop(t, syscall.ENOSPC)
}

func TestDroppedPrivileges(t *testing.T) {
	skipIfEmulated(t, "there is only one user")
	if os.Geteuid() != 0 {
		t.Skip("only root has privileges to drop")
	}
	im := launch{}.unharmed(t, program(t, "resources.c"), "drop_privileges")[0]
	im.wantStop(t, 0)
	if waits := len(im.all(format.KindEnd)); waits < 100000 {
		t.Errorf("only %d waits", waits)
	}
}

func TestThreadedProgramsShellsAfterDroppedPrivileges(t *testing.T) {
	skipIfEmulated(t, "there is only one user")
	if os.Geteuid() != 0 {
		t.Skip("only root has privileges to drop")
	}
	trace := launch{}.unharmed(t, program(t, "resources.c"), "threads_drop_privileges")
	if len(trace) != 2 || len(trace[0].gaveUp) != 3 {
		t.Errorf("want only the last of four shells traced, got %d images and %q", len(trace), trace[0].gaveUp)
	}
}

func TestLockedMemoryIsAllThePrograms(t *testing.T) {
	skipIfEmulated(t, "the emulator's memory counts too")
	args := []string{program(t, "resources.c"), "locks_its_memory"}
	var limit unix.Rlimit
	if _ = unix.Getrlimit(unix.RLIMIT_MEMLOCK, &limit); limit.Max < 8<<20 {
		t.Skip("`ulimit -l` is below the usual 8 MB")
	}
	im := launch{}.unharmed(t, append(args, launch{}.run(t, nil, args).output)...)[0]
	im.wantStop(t, 0)
	im.wantSamplesIn(t, "compute")
}

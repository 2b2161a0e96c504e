package main

import (
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"holdup/internal/report"
	"holdup/internal/testenv"
)

const missingCPU = "of the CPU time that the kernel counted is missing"

func reportOnRun(t *testing.T, command ...string) report.Report {
	t.Helper()
	dir, _ := recorded(t, command...)
	return reportOf(t, dir)
}

func expectNoMention(t *testing.T, texts []string, part string) {
	t.Helper()
	if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, part) }) {
		t.Errorf("one of %q says %q", texts, part)
	}
}

func TestMissingCPUTimeIsReported(t *testing.T) {
	t.Parallel()
	unseen := compile(t, filepath.Join(t.TempDir(), "unseen"), "gcc", "testdata/coverage/unseen.c", "-pthread", "-ldl")
	for way, want := range map[string]string{
		"thread":         "it ran in threads of unseen that holdup did not see start",
		"lasting-thread": "it ended with 2 threads, of which holdup knew 1",
		"process":        "it ran in processes or threads that left no trace",
	} {
		r := reportOnRun(t, "sh", "-c", `"$0" "$1"; true`, unseen, way)
		expectWarning(t, r, missingCPU)
		if expectWarning(t, r, want); r.Complete {
			t.Errorf("%s: the report is complete", way)
		}
	}
}

const missedThreads = "had threads that holdup did not see start"

func TestMissedThreadIsReportedThoughIdle(t *testing.T) {
	t.Parallel()
	unseen := compile(t, filepath.Join(t.TempDir(), "unseen"), "gcc", "testdata/coverage/unseen.c", "-pthread", "-ldl")
	for _, way := range []string{"idle-thread", "only-idle-thread"} {
		expectWarning(t, reportOnRun(t, unseen, way), "unseen "+missedThreads+" (it ended with 2 threads, of which holdup knew 1)")
	}
}

func TestChildrenThatAreKilledAsTheyStartLeaveNoDamage(t *testing.T) {
	t.Parallel()
	prepareProbe(t)
	// These are what a kill leaves before the stream has a size, and before it has a header.
	const script = `sh -c ': > "$HOLDUP_TRACE/host-$$-7.raw"; head -c 4096 /dev/zero > "$HOLDUP_TRACE/host-$$-8.raw"'; true`
	expectWarning(t, reportOnRun(t, "sh", "-c", script), "")

	unseen := compile(t, filepath.Join(t.TempDir(), "unseen"), "gcc", "testdata/coverage/unseen.c", "-pthread", "-ldl")
	trace := filepath.Join(t.TempDir(), "trace")
	output(t, "holdup", "record", "-o", trace, "--", unseen, "kill-children")
	expectNoMention(t, reportOf(t, trace).Warnings, "cannot be read")
}

func TestHealthyRunsMissNoCPUTime(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	unseen := compile(t, filepath.Join(dir, "unseen"), "gcc", "testdata/coverage/unseen.c", "-pthread", "-ldl")
	slowExit := compile(t, filepath.Join(dir, "libslow.so"), "gcc", "testdata/coverage/plugin.c", "-shared", "-fPIC", "-DAT_EXIT", "-DWORK=work")
	for _, script := range []string{
		`"$0" killed`, `"$0" spinning`, `"$0" many-threads`, `"$0" exec`, `"$0" memory`, `"$0" daemon`,
		`for i in $(seq 20); do "$0" churn; done`, `for i in $(seq 300); do /bin/true; done`, `LD_PRELOAD="$LD_PRELOAD:$1" /bin/true`,
	} {
		r := reportOnRun(t, "sh", "-c", script+"; true", unseen, slowExit)
		expectNoMention(t, append(r.Warnings, script), missingCPU)
		expectNoMention(t, append(r.Warnings, script), missedThreads)
	}
	for _, way := range []string{"burn", "killed"} {
		trace := filepath.Join(dir, way)
		output(t, "holdup", "record", "-o", trace, "--delay", "10s", "--", "sh", "-c", `"$0" "$1"; true`, unseen, way)
		expectNoMention(t, reportOf(t, trace).Warnings, missingCPU)
	}
}

func TestUnknownImportsAreReported(t *testing.T) {
	t.Parallel()
	r := reportOnRun(t, compile(t, filepath.Join(t.TempDir(), "app"), "gcc", "testdata/coverage/imports.c", "-fPIE", "-pie"))
	expectWarning(t, r, "app uses GOMP_barrier_of_the_future, MPI_Future_wait, __kmpc_future_barrier, which this version")
}

func TestMPIFromAnArchiveIsReported(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "app")
	check(t, os.WriteFile(program+".c", []byte("int PMPI_Init(void) { return 0; }\nint main(void) { return PMPI_Init(); }\n"), 0o600))
	expectWarning(t, reportOnRun(t, compile(t, program, "gcc", program+".c")), "app has MPI linked into it")
}

// A program that imports all that today's runtimes export stands for every program that is built on them.
func TestRuntimesHaveNoUnknownFunctions(t *testing.T) {
	t.Parallel()
	names := map[string]bool{"GOMP_unknown": true}
	for library, debianPackage := range map[string]string{
		"libgomp.so.1": "gcc", "libomp.so.5": "libomp-dev", "libmpi.so.40": "libopenmpi-dev", "libmpich.so.12": "libmpich-dev",
	} {
		runtime, err := elf.Open(strings.TrimSpace(string(output(t, testenv.Tool(t, "gcc", "gcc"), "-print-file-name="+library))))
		if err != nil {
			testenv.Missing(t, library, debianPackage)
		}
		exports, err := runtime.DynamicSymbols()
		check(t, errors.Join(err, runtime.Close()))
		for _, export := range exports {
			if elf.ST_TYPE(export.Info) == elf.STT_FUNC && runtimeFunction.MatchString(export.Name) {
				names[export.Name] = true
			}
		}
	}
	source := []byte("int main(void) {}\n")
	for name := range names {
		source = fmt.Appendf(source, "void %[1]s(void) __attribute__((weak)); void call_%[1]s(void) { %[1]s(); }\n", name)
	}
	program := filepath.Join(t.TempDir(), "app")
	check(t, os.WriteFile(program+".c", source, 0o600))
	expectWarning(t, reportOnRun(t, compile(t, program, "gcc", program+".c", "-fPIE", "-pie", "-fno-builtin")), "app uses GOMP_unknown, which")
}

var runtimeFunction = regexp.MustCompile(`^(GOMP_|__kmpc_|P?MPI_)\w+$`)

// usersCache has Go's compiled packages. It is read before TestMain points elsewhere.
var usersCache, _ = os.UserCacheDir()

func TestGoProgramsAreToldWhatIsNotSeen(t *testing.T) {
	t.Parallel()
	prepareProbe(t)
	for cgo, linkMode := range map[string]string{"0": "internal", "1": "external"} { // static, and with the probe in it
		program := filepath.Join(t.TempDir(), "app")
		output(t, "env", "XDG_CACHE_HOME="+usersCache, "CGO_ENABLED="+cgo,
			"go", "build", "-ldflags=-linkmode="+linkMode, "-o", program, "testdata/coverage/goroutines.go")
		trace := filepath.Join(t.TempDir(), "trace")
		output(t, "holdup", "record", "-o", trace, "--", program)
		r := reportOf(t, trace)
		expectWarning(t, r, "cannot see its goroutines' waits")
		for _, advice := range []string{"holdup link", "quiet machine", "-g", "strace"} {
			expectNoMention(t, slices.Concat(r.Warnings, r.Hints), " "+advice)
		}
	}
}

func expectProfile(t *testing.T, r report.Report, functions ...string) {
	t.Helper()
	for _, function := range functions {
		if !slices.ContainsFunc(r.Profile, func(cost report.Cost) bool { return cost.Function == function && cost.Line > 0 }) {
			t.Errorf("the profile lacks %s: %v", function, r.Profile)
		}
	}
}

func TestDeletedLibraryKeepsItsNames(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	loader := compile(t, filepath.Join(dir, "loader"), "gcc", "testdata/coverage/loader.c", "-ldl")
	for _, id := range []string{"-Wl,--build-id", "-Wl,--build-id=none"} {
		for _, script := range []string{`./loader unlink "$PWD/lib.so"`, `./loader unlink ./lib.so`, `./loader memfd lib.so`} {
			compile(t, filepath.Join(dir, "lib.so"), "gcc", "testdata/coverage/plugin.c", "-shared", "-fPIC", "-DWORK=hidden_work", id)
			expectProfile(t, analyzed(t, "sh", "-c", `cd "$0" && `+script, filepath.Dir(loader)), "hidden_work")
		}
	}
}

func TestProgramsWithoutBuildIDsAreToldApart(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, name := range []string{"aaa", "bbb"} { // Only their names differ.
		compile(t, filepath.Join(dir, name), "gcc", "testdata/coverage/plugin.c", "-DWORK="+name, "-Wl,--build-id=none")
	}
	expectProfile(t, analyzed(t, "sh", "-c", `cd "$0"; for v in aaa bbb; do rm -f app; cp $v app; ./app; done`, dir), "aaa", "bbb")

	// Overwriting in place leaves nothing of the first.
	r := reportOnRun(t, "sh", "-c", `cd "$0"; for v in aaa bbb; do cp $v app; ./app; done`, dir)
	expectWarning(t, r, "app was rebuilt since the run")
	expectProfile(t, r, "bbb")
}

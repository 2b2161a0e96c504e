package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/format"
	"holdup/internal/format/validate"
	"holdup/internal/testenv"
)

func wrapSource(name string) string { return filepath.Join("testdata/wrap", name) }

// buildForWrap compiles a file of testdata/wrap into dir. What is named *.so becomes a library.
func buildForWrap(t *testing.T, dir, name, source string, flags ...string) string {
	t.Helper()
	compiler, path := map[string]string{".c": "gcc", ".cc": "g++"}[filepath.Ext(source)], filepath.Join(dir, name)
	if filepath.Ext(name) == ".so" {
		flags = append(flags, "-shared", "-fPIC", "-DLIBRARY")
	}
	return compile(t, path, compiler, wrapSource(source), append([]string{"-O1", "-pthread", "-L" + dir, "-Wl,-rpath,$ORIGIN"}, flags...)...)
}

type wrappedEvent struct {
	Event, Name, Kind string
	Region, Function  struct{ Track, Name string }
	Value             json.RawMessage
	Stack             []struct{ Function string }
}

type wrappedRun struct {
	dir, stdout, warnings string
	events                []wrappedEvent
}

func recordWrapped(t *testing.T, flags []string, command ...string) (run wrappedRun) {
	t.Helper()
	run.dir = filepath.Join(t.TempDir(), "trace")
	run.stdout = string(output(t, slices.Concat([]string{"holdup", "record", "-o", run.dir}, flags, []string{"--"}, command)...))
	if problems := validate.Directory(run.dir); problems != nil {
		t.Errorf("the trace is invalid: %v", problems)
	}
	manifest, err := format.ReadManifest(run.dir)
	check(t, err)
	run.warnings = strings.Join(manifest.Warnings, "\n")
	for line := range bytes.Lines(output(t, "holdup", "dump", "--json", run.dir)) {
		var event wrappedEvent
		check(t, json.Unmarshal(line, &event))
		run.events = append(run.events, event)
	}
	return run
}

// wrapUnharmed also wants the program to print what it prints alone.
func wrapUnharmed(t *testing.T, flags []string, command ...string) wrappedRun {
	t.Helper()
	run := recordWrapped(t, flags, command...)
	if diff := cmp.Diff(string(output(t, command...)), run.stdout); diff != "" {
		t.Errorf("the output differs (-alone +wrapped):\n%.2000s", diff)
	}
	return run
}

func (r wrappedRun) calls() map[string]int {
	calls := map[string]int{}
	for _, event := range r.events {
		if event.Event == "enter" && event.Region.Track == "wrap" {
			calls[event.Region.Name]++
		}
	}
	return calls
}

func (r wrappedRun) expectCalls(t *testing.T, want map[string]int) {
	t.Helper()
	if diff := cmp.Diff(want, r.calls()); diff != "" {
		t.Errorf("calls (-want +got):\n%s", diff)
	}
}

func kindsProgram(t *testing.T, flags ...string) string {
	t.Helper()
	dir := t.TempDir()
	buildForWrap(t, dir, "libkinds.so", "kinds.c", "-Wl,--version-script="+wrapSource("kinds.map"))
	return buildForWrap(t, dir, "caller", "caller.c", append(flags, "-lkinds", "-lm")...)
}

func TestWrapPassesEveryKindOfValue(t *testing.T) {
	want := map[string]int{
		"kind_integers": 2, "kind_floats": 1, "kind_long_double": 1, "kind_complex": 1, "kind_wide": 1, "kind_pair": 1, "kind_big": 1, "kind_huge": 1,
		"kind_variadic": 1, "kind_errno": 2, "kind_text": 2, "kind_chosen": 1, "kind_versioned": 2, "kind_callback": 100,
	}
	cpu, err := os.ReadFile("/proc/cpuinfo")
	check(t, err)
	for flag, function := range map[string]string{" avx ": "kind_avx", " avx512f ": "kind_avx512"} {
		if bytes.Contains(cpu, []byte(flag)) {
			want[function] = 1
		}
	}
	for _, flags := range []string{"-Wl,-z,lazy", "-Wl,-z,now,-z,relro", "-fno-plt", "-no-pie -fno-pie"} {
		t.Run(flags, func(t *testing.T) {
			// kind_absent must stay absent.
			run := wrapUnharmed(t, []string{"--wrap", "libkinds.so*:kind_*"}, kindsProgram(t, strings.Fields(flags)...))
			if run.expectCalls(t, want); run.warnings != "" {
				t.Error(run.warnings)
			}
		})
	}
}

func TestWrapUnwinds(t *testing.T) {
	dir := t.TempDir()
	buildForWrap(t, dir, "libmesh.so", "unwinding.cc")
	run := wrapUnharmed(t, []string{"--wrap", "libmesh:mesh::Grid::r*,crunch"}, buildForWrap(t, dir, "app", "unwinding.cc", "-lmesh"))
	if calls := run.calls(); calls["mesh::Grid::refuse"] != 1 || calls["mesh::Grid::run"] < 3 || calls["crunch"] != 1 {
		t.Errorf("calls: %v", calls)
	}
	var stacks []string
	for _, event := range run.events {
		stacks = append(stacks, event.Event+fmt.Sprint(event.Stack))
	}
	for _, want := range []string{"{crunch} {caller_of_crunch} {main}", "{mesh::Grid::run} {cancelled}"} {
		if !strings.Contains(strings.Join(stacks, "\n"), want) {
			t.Errorf("no stack has %s:\n%q", want, stacks)
		}
	}
}

func TestWrapFollowsLaterLibrariesAndChildren(t *testing.T) {
	dir := t.TempDir()
	one, two := buildForWrap(t, dir, "libone.so", "plugin.c", "-DVALUE=1"), buildForWrap(t, dir, "libtwo.so", "plugin.c", "-DVALUE=2")
	t.Setenv("GMON_OUT_PREFIX", filepath.Join(dir, "gmon"))
	// A program for gprof defines the function by which the probe hears of libraries.
	for _, flags := range [][]string{{"-ldl"}, {"-ldl", "-pg", "-rdynamic"}} {
		// Each of two images loads it twice. Its constructor takes one step, and a run takes two.
		run := wrapUnharmed(t, []string{"--wrap", "libtwo.so:plugin_*"}, buildForWrap(t, dir, "host", "host.c", flags...), one, two)
		if run.expectCalls(t, map[string]int{"plugin_run": 4, "plugin_step": 12}); run.warnings != "" {
			t.Error(run.warnings)
		}
	}
}

func TestWrapCountsOnlyTheProgramsCallsOfLibc(t *testing.T) {
	program := buildForWrap(t, t.TempDir(), "app", "libc.c", "-fno-builtin")
	want := map[string]int{"pthread_mutex_lock": 10, "pthread_create": 1, "sem_wait": 1, "strlen": 1, "printf": 1, "usleep": 1}
	names := append(slices.Collect(maps.Keys(want)), "sem_trywait", "pthread_setspecific", "pthread_mutex_trylock")
	run := wrapUnharmed(t, []string{"--wrap", "libc.so.6:" + strings.Join(names, ",")}, program)
	run.expectCalls(t, want)
	if !slices.ContainsFunc(run.events, func(e wrappedEvent) bool { return e.Kind == "sleep" }) {
		t.Error("the probe's own wrapper of usleep did not run")
	}
	if calls := wrapUnharmed(t, []string{"--wrap", "libc.so.6"}, "sh", "-c", program+" | sort; "+program).calls(); calls["usleep"] != 2 {
		t.Errorf("with all of libc wrapped, the calls are %v", calls)
	}
}

func TestWrapWarnsOfWhatItMisses(t *testing.T) {
	dir := t.TempDir()
	run := recordWrapped(t, []string{"--wrap", "libsymbolic:*_step,plugin_run", "--wrap", "libsymbolic:private_step,typo", "--wrap", "libnever.so", "--wrap", "libinlined.so"},
		buildForWrap(t, dir, "host", "host.c", "-ldl"),
		buildForWrap(t, dir, "libsymbolic.so", "plugin.c", "-DVALUE=1", "-O0", "-Wl,-Bsymbolic"),
		buildForWrap(t, dir, "libinlined.so", "plugin.c", "-DVALUE=getpid()", "-includeunistd.h", "-O2", "-fno-semantic-interposition"))
	for _, want := range []string{
		"libsymbolic.so calls plugin_step directly or inline", "libinlined.so calls plugin_step directly or inline",
		"libsymbolic.so has private_step static or hidden", "private_step is static or hidden, so its calls cannot be caught: export it",
		"libsymbolic.so has no function typo", "--wrap libnever.so: no library named libnever.so",
	} {
		if !strings.Contains(run.warnings, want) {
			t.Errorf("no warning says %q:\n%s", want, run.warnings)
		}
	}
}

func TestWrapPassesOnAllStackArguments(t *testing.T) {
	dir, flags := t.TempDir(), []string{"--wrap", "libarguments:*"}
	buildForWrap(t, dir, "libarguments.so", "arguments.c", "-g0")
	want := map[string]int{"sum_table100": 1, "sum_table900": 1, "sum_table40000": 1, "sum_list": 1, "stack_position": 1}
	for _, build := range []string{"gcc -O0", "gcc -O2", "gcc -Os -fno-plt", "gcc -O2 -no-pie -fcf-protection -Wl,-z,ibtplt", "clang -O2"} {
		t.Run(build, func(t *testing.T) {
			words := strings.Fields(build)
			program := compile(t, filepath.Join(dir, "app"), words[0], wrapSource("arguments.c"),
				append(words[1:], "-pthread", "-L"+dir, "-Wl,-rpath,$ORIGIN", "-larguments")...)
			wrapUnharmed(t, flags, program).expectCalls(t, want)
		})
	}
	t.Run("without room for a copy", func(t *testing.T) {
		expectWarning(t, reportOf(t, wrapUnharmed(t, flags, filepath.Join(dir, "app"), "tight").dir), "no room for a copy")
	})
	t.Run("without unwind tables", func(t *testing.T) {
		program := compile(t, filepath.Join(dir, "app"), "gcc", wrapSource("arguments.c"),
			"-O2", "-fno-asynchronous-unwind-tables", "-pthread", "-L"+dir, "-Wl,-rpath,$ORIGIN", "-larguments")
		delete(want, "stack_position")
		wrapUnharmed(t, flags, program, "arguments").expectCalls(t, want)
		expectWarning(t, reportOf(t, wrapUnharmed(t, flags, program, "tight").dir), "no room for a copy")
	})
}

func TestWrapLeavesLockedMemoryToTheProgram(t *testing.T) {
	program := buildForWrap(t, t.TempDir(), "app", "locked.c")
	wrapUnharmed(t, []string{"--wrap", "libc.so.6:puts"}, program).expectCalls(t, map[string]int{"puts": 1})
}

func TestWrapWarnsOfASanitizer(t *testing.T) {
	program := buildForWrap(t, t.TempDir(), "app", "libc.c", "-fno-builtin", "-fsanitize=address")
	t.Setenv("ASAN_OPTIONS", "detect_leaks=0")
	expectWarning(t, reportOf(t, recordWrapped(t, []string{"--wrap", "libc.so.6:strlen"}, program).dir), "sanitizer intercepts")
}

func TestWrappedCountsEqualAnOrdinaryWrappers(t *testing.T) {
	dir := t.TempDir()
	input := filepath.Join(dir, "input")
	check(t, os.WriteFile(input, bytes.Repeat([]byte("so many words "), 100_000), 0o600))
	const query = "create table t(a); insert into t values (1), (2), (3); select a * 1.5 from t"
	for library, c := range map[string]struct {
		functions string
		command   func(t *testing.T) []string
	}{
		"libz": {"deflate,deflateReset,deflateSetDictionary,crc32", func(t *testing.T) []string {
			return []string{testenv.Tool(t, "pigz", "pigz"), "-p1", "-nc", input}
		}},
		"libsqlite3": {"sqlite3_step,sqlite3_prepare_v2,sqlite3_column_text,sqlite3_mprintf,sqlite3_free", func(t *testing.T) []string {
			return []string{testenv.Tool(t, "sqlite3", "sqlite3"), "-init", "/dev/null", ":memory:", query}
		}},
		"lib*blas": {"cblas_dgemm,cblas_daxpy,cblas_ddot", func(t *testing.T) []string {
			if found, _ := filepath.Glob("/usr/lib/*/libblas.so"); found == nil {
				testenv.Missing(t, "a BLAS", "libblas-dev")
			}
			return []string{buildForWrap(t, dir, "blas", "blas.c", "-lblas")}
		}},
	} {
		t.Run(library, func(t *testing.T) {
			command := c.command(t)
			counter := buildForWrap(t, t.TempDir(), "counter.so", "counter.c", "-DNAMES=COUNT("+strings.ReplaceAll(c.functions, ",", ") COUNT(")+")")
			var counts bytes.Buffer
			counted := exec.Command(command[0], command[1:]...)
			counted.Env, counted.Stderr = append(os.Environ(), "LD_PRELOAD="+counter), &counts
			check(t, counted.Run())
			want := map[string]int{}
			for line := range strings.Lines(counts.String()) {
				var function string
				var calls int
				if _, err := fmt.Sscan(line, &function, &calls); err == nil && calls > 0 {
					want[function] = calls
				}
			}
			if len(want) < 3 {
				t.Fatalf("too few functions were called to compare:\n%s", &counts)
			}
			wrapUnharmed(t, []string{"--wrap", library + ":" + c.functions}, command...).expectCalls(t, want)
		})
	}
}

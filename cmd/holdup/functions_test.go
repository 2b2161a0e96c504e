package main

import (
	"debug/elf"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const plainCalls = "plain(inlined(inlined_inner(leaf) inlined_inner(leaf)) recurse(recurse(recurse)) variable(leaf) aligned(leaf) callback(compare))"

func TestFunctionsNest(t *testing.T) {
	const (
		handled   = "with_stack(raiser(on_signal(leaf) leaf) raiser(on_signal(leaf)) large)"
		scheduled = "schedule(first(yields) second(yields) large leaf large)"
	)
	for _, compiler := range []string{"g++ -O0", "g++ -O2", "clang++ -O0", "clang++ -O2 -no-pie"} {
		t.Run(compiler, func(t *testing.T) {
			w := newWorkshop(t)
			w.shell(compiler + " -pthread -o app nesting.cc " + instrument)
			w.expect("./app plain", plainCalls)
			w.expect("./app exceptions", "exceptions(passes(thrower) passes(thrower) large passes(thrower) callback(compare) passes(thrower))")
			w.expect("./app jumps", "jumps(jumper(jumper(jumper(jumper))) large)")
			w.expect("--exclude callback ./app far_jump", "far_jump("+strings.Repeat("plunge(", 40)+"plunge"+strings.Repeat(")", 40)+" compare)")
			if strings.HasPrefix(compiler, "g++") {
				w.expect("./app inlined_exception", "inlined_exception(inlined_thrower(thrower) leaf)")
			} else if got := w.record("./app inlined_exception").warnings; len(got) != 1 || !strings.Contains(got[0], "-fno-inline") {
				t.Errorf("an exception that left an inlined function warns %q", got)
			}
			w.expect("./app signals", "signals("+handled+" "+handled+")")
			w.expect("./app fibers", "fibers("+scheduled+" "+scheduled+")")
			w.expect("./app threads", "threads", "thread_main(quits)", "thread_main(is_cancelled)")
			w.expect("./app forks", "forks(forker)", "~forks(~forker leaf)")
			w.expect("./app deep", "deep("+strings.Repeat("recurse(", 20000)+"recurse"+strings.Repeat(")", 20001))
			w.expect("--max-depth 2 ./app plain", "plain(inlined recurse variable aligned callback)")
			w.expect("--exclude passes,inlined,callback ./app exceptions", "exceptions(thrower thrower large thrower compare thrower)")

			timeouts := w.record("./app timeouts")
			if story := timeouts.stories[0]; strings.Count(story, "(") != strings.Count(story, ")") || !strings.HasSuffix(story, " large)") {
				t.Errorf("jumps out of the hooks leave the nesting wrong: it ends with %s", story[max(len(story)-100, 0):])
			}

			storm := w.record("./app storm")
			got := fmt.Sprintln(storm.byName["on_alarm"], storm.byName["large"])
			if got != storm.output || strings.Count(storm.stories[0], "on_alarm(leaf)") != storm.byName["on_alarm"] {
				t.Errorf("recorded %s handlers and calls, but the program counted %s", got, storm.output)
			}
		})
	}
}

func TestFunctionsWithoutUnwindTables(t *testing.T) {
	w := newWorkshop(t)
	w.shell("g++ -O1 -fno-exceptions -fno-asynchronous-unwind-tables -o app host.cc " + instrument)
	w.expect("./app", "main(mesh::refine(mesh::tiny mesh::tiny))")
}

func TestFunctionsThatRunEarly(t *testing.T) {
	w := newWorkshop(t)
	w.shell("gcc -shared -fPIC -Wl,-z,now -o early.so early.c " + instrument)
	w.shell("g++ -o app host.cc -Wl,--no-as-needed ./early.so")
	w.expect("./app", "construct(chosen)")
}

// Such a program knows a library's inline functions by stubs of its own.
func TestFunctionsOfALibraryInlinedWithoutPIE(t *testing.T) {
	w := newWorkshop(t)
	w.shell(`printf '#include <string>\nint main(int, char **argv) { return std::string(*argv).empty(); }' > app.cc`)
	w.shell("g++ -O2 -fno-pie -no-pie -o app app.cc " + instrument)
	w.expect("--functions '*string::_M_set_length' ./app", "std::__cxx11::basic_string::_M_set_length")
}

func TestFunctionsOfStaticPrograms(t *testing.T) {
	w := newWorkshop(t)
	w.shell("g++ -O2 -c nesting.cc " + instrument + " && holdup link -- g++ -static -o app nesting.o && ./app plain")
	w.expect("./app plain", plainCalls)
	w.expect("--functions 'var*,leaf' ./app plain", "leaf leaf variable(leaf) leaf")
	w.shell("holdup link -- gcc -static -o api api.c $(holdup flags)")
	w.expect("./api", apiStory)
}

func TestFunctionsOfFortran(t *testing.T) {
	w := newWorkshop(t)
	w.shell("gfortran -g -o app solver.f90 " + instrument)
	w.expect("./app", "main(solver(grid::relax(smooth) smooth))")
	w.expect("--functions solver,smooth ./app", "solver(smooth smooth)")
	w.shell("gfortran -O2 -o app solver.f90 " + instrument)
	w.expect("--functions 'grid::*,smooth_' ./app", "grid::relax(smooth_) smooth_")
}

func TestOtherHooksAreRecordedAndForwarded(t *testing.T) {
	w := newWorkshop(t)
	w.shell("gcc -shared -fPIC -o own.so own_hooks.c")
	w.shell("g++ -o app host.cc -Wl,--no-as-needed ./own.so " + instrument)
	w.shell("gcc -O2 -o by_hand by_hand.c ./own.so")
	if got := w.expect("./app", "main(mesh::refine(mesh::tiny mesh::tiny))").output; got != "8 hooks\n" {
		t.Errorf("the program's own hooks say %q", got)
	}
	w.shell("gcc -c own_hooks.c && g++ -o hooked host.cc own_hooks.o " + instrument)
	if got := w.record("./hooked").warnings; len(got) != 1 || !strings.Contains(got[0], "its own __cyg_profile_func_enter") {
		t.Errorf("a program that has the hooks itself warns %q", got)
	}
	w.expect("./by_hand", "main(xl(cray) xl(cray))")
	if got, want := w.expect("--exclude xl ./by_hand", "main(cray cray)").output, w.shell("./by_hand"); got != want {
		t.Errorf("the program's own hooks say %q, and %q untraced", got, want)
	}
}

func TestSelectingFunctions(t *testing.T) {
	const refined = "mesh::refine(mesh::tiny mesh::tiny)"
	w := newWorkshop(t)
	w.shell("g++ -o app host.cc " + instrument)
	w.shell("for name in one two; do gcc -shared -fPIC -DNAME=$name -o $name.so plugin.c " + instrument + "; done")
	w.expect("./app ./one.so ./two.so ./one.so", "main("+refined+" plugin(one) plugin(two) plugin(one))")
	w.expect("--functions two --functions main ./app ./one.so ./two.so ./one.so", "main(two)")
	w.expect("--exclude 'mesh::*,one' ./app 'env -i ./app ./one.so'", "main", "main(plugin)")
	w.expect("--functions 'mesh::*' --exclude 'mesh::tiny(int)' ./app", "mesh::refine(mesh::tiny)")
	w.expect("--min-duration 2500ms ./app busy rest", "main(rest)")
	if size := w.shell("cat trace/*.packed | wc -c"); len(strings.TrimSpace(size)) > 4 {
		t.Errorf("the calls that were left out take %s bytes", size)
	}

	w.shell(`printf '\357\273\277main # 1234\r\n\r\n# a comment\r\n_ZN4mesh4tinyEd+outerloops' > list`)
	w.expect("--functions-file list ./app", "main(mesh::tiny)")
	workshop{t, w.dir, "EXTRAE_FUNCTIONS=list "}.expect("./app", "main(mesh::tiny)")
	w.shell(`nm app | awk '/refine/ { print $3, "#", $1 }' > list && strip -o stripped app`)
	if c := w.record("--functions-file list ./stripped"); len(c.byName) != 1 || len(c.warnings) > 0 {
		t.Errorf("by address, recorded %v and warned %q", c.byName, c.warnings)
	}

	w.shell("echo 'renamed # 1001' > stale")
	for arguments, want := range map[string]string{
		"--functions-file stale ./app":    `"renamed" of stale:1 matches no function`,
		"--functions main,refine ./app":   `"refine" of --functions matches no function: the nearest names are mesh::refine`,
		"--exclude plugni ./app ./one.so": `"plugni" of --exclude matches no function: the nearest names are plugin`,
		"--exclude 'xyzzy*' ./app":        "a pattern must match a whole name",
		"--functions main true":           "build the program with -finstrument-functions",
	} {
		if got := w.record(arguments).warnings; len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%s warns %q, not %q", arguments, got, want)
		}
	}
	for flags, want := range map[string]string{
		"--functions ,": "--functions is empty", "--functions-file none": "no such file", "--functions-file /dev/null": "is empty",
		"--functions-file app": "not plain text", "--max-depth 0": "at least 1", "--min-duration -1s": "write a time as in",
	} {
		if got := w.shell("holdup record -o refused " + flags + " ./app 2>&1; echo $?"); !strings.Contains(got, want) || !strings.HasSuffix(got, "125\n") {
			t.Errorf("%s gives %q, not %q", flags, got, want)
		}
	}
}

func TestSelectingAfterHoldupHasEnded(t *testing.T) {
	w := newWorkshop(t)
	w.shell("g++ -o app host.cc " + instrument + " && mkfifo go done")
	w.shell("holdup record -o trace --functions main -- setsid -f sh -c 'read line < go; ./app; echo > done' > /dev/null 2>&1")
	w.shell("echo > go; cat done")
	r := reportOf(t, filepath.Join(w.dir, "trace"))
	expectRegionCalls(t, r, map[string]int{"main": 1, "mesh::refine": 1, "mesh::tiny": 2})
	expectMention(t, r.Warnings, "could not tell it which functions were selected")
}

func TestCallCountsEqualUftraces(t *testing.T) {
	w := newWorkshop(t)
	w.shell("g++ -o app words.cc " + instrument)
	report := w.shell("uftrace record --no-libcall --no-event -d peer ./app && uftrace report -d peer --demangle=no -f call")
	program, err := elf.Open(filepath.Join(w.dir, "app"))
	check(t, err)
	defer func() { _ = program.Close() }()
	symbols, err := program.Symbols()
	check(t, err)
	addresses, want := map[string]uint64{}, map[uint64]int{}
	for _, symbol := range symbols {
		addresses[symbol.Name] = symbol.Value
	}
	for _, row := range regexp.MustCompile(`(?m)^ *(\d+) +(\S+)$`).FindAllStringSubmatch(report, -1) {
		count, _ := strconv.Atoi(row[1])
		want[addresses[row[2]]] += count
	}
	got := w.record("./app").byAddress
	if len(want) < 1000 || !maps.Equal(got, want) {
		differing := slices.DeleteFunc(slices.Collect(maps.Keys(want)), func(address uint64) bool { return got[address] == want[address] })
		t.Errorf("%d functions against uftrace's %d; counts differ at %#x", len(got), len(want), differing)
	}
}

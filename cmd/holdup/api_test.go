package main

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"holdup/internal/report"
	"holdup/internal/testenv"
)

const apiStory = "'a name past fifteen bytes' copied[! outer[inner[]] residual=0.5] unmatched before[during[!seen]]"

func TestAPIInEveryKindOfProgram(t *testing.T) {
	const strict = " -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror $(holdup flags) "
	w := newWorkshop(t)
	for _, compiler := range []string{
		"gcc -std=c89 -O2", "gcc -fno-pie -no-pie", "clang -O2 -flto -fuse-ld=lld", "g++ -x c++ -std=c++98",
		"clang++ -x c++ -O2 -Wold-style-cast",
	} {
		w.shell(compiler + strict + "-o app api.c")
		if alone, traced := w.shell("./app"), w.expect("./app", apiStory).output; alone != "1 0\n" || traced != "1 1\n" {
			t.Errorf("%s: errno is kept and the program is traced: %q alone, and %q under holdup", compiler, alone, traced)
		}
	}
	w.shell("g++ -o host host.cc && gcc -shared -fPIC -Wl,-z,defs -o api.so api.c" + strict)
	w.expect("./host ./api.so", apiStory)
	w.shell("gcc -DHOLDUP_DISABLE -o app api.c" + strict)
	w.expect("./app")
}

func TestAPIInParticularPrograms(t *testing.T) {
	w := newWorkshop(t)
	for _, compiler := range []string{
		"gcc", "g++ -x c++ -O2", "clang -flto -fuse-ld=lld -fvisibility=hidden -fsanitize=cfi-icall -fno-sanitize-ignorelist",
	} {
		w.shell(compiler + " -Wall -Werror -o app particular.c $(holdup flags)")
		w.expect("./app", "tuned[!mark]")
	}
}

func TestAnnotationsThatBeginInAPauseAreKept(t *testing.T) {
	w := newWorkshop(t)
	w.shell("gcc -pthread -o app begun_in_pause.c $(holdup flags) && holdup record --paused -o trace ./app")
	r := reportOf(t, filepath.Join(w.dir, "trace"))
	for _, name := range []string{"solve", "range", "7", "asleep", "never wakes"} {
		at := slices.IndexFunc(r.Regions, func(region report.Region) bool { return strings.HasSuffix(region.Name, name) })
		if at < 0 || r.Regions[at].Seconds < 0.03 || r.Regions[at].Seconds > r.Wall-r.Paused+0.001 {
			t.Errorf("%s lasts the 30 ms that are recorded, but the regions are %+v", name, r.Regions)
		}
	}
	if events := strings.Count(w.shell("holdup dump --raw trace"), "\n"); len(r.Regions) != 5 || events > 1000 || !r.Complete {
		t.Errorf("the paused loop should leave nothing: %d events, %+v and %q", events, r.Regions, r.Warnings)
	}
	w.shell("holdup record --paused -o unseen ./app unseen")
	expectWarning(t, reportOf(t, filepath.Join(w.dir, "unseen")), "that annotation is missing")
}

func TestAPIInFortran(t *testing.T) {
	w := newWorkshop(t)
	for _, flags := range []string{"-O2", "-no-pie -fcheck=all"} {
		w.shell("gfortran -std=f2018 -Wall -Werror -o app $(holdup flags --fortran) api.f90 " + flags)
		traced := w.expect("./app", "'solver' padded[! steps=3 residual=0.5 custom mutex mutex]").output
		if alone := w.shell("./app"); alone != "F\n" || traced != "T\n" {
			t.Errorf("the program is traced: %q alone, and %q under holdup", alone, traced)
		}
	}
}

func TestHomeMadeWaitsAreBlamed(t *testing.T) {
	w := newWorkshop(t)
	w.shell("gcc -g -pthread -o app homemade.c $(holdup flags)")
	w.expect("./app", "custom mutex")
	var report struct {
		Blame []struct {
			Function, Kind string
			Seconds        float64 `json:"wait_seconds"`
		}
	}
	check(t, json.Unmarshal([]byte(w.shell("holdup report --json trace")), &report))
	blamed := map[string]bool{}
	for _, row := range report.Blame {
		blamed[row.Kind+" "+row.Function] = row.Seconds > 0
		if strings.HasPrefix(row.Function, "holdup") {
			t.Errorf("the header's %s is blamed", row.Function)
		}
	}
	if !blamed["custom produce"] || !blamed["mutex hold"] || blamed["custom hold"] {
		t.Errorf("the blame is %+v", report.Blame)
	}
}

func TestEZTraceCallsWithoutEZTrace(t *testing.T) {
	w := newWorkshop(t)
	w.shell("gcc -o app eztrace.c $(holdup flags --eztrace) " + instrument + " && ./app")
	w.expect("./app", "main(early started resumed aloud)")
	w.expect("--paused ./app", "~main(started resumed aloud)")
	w.shell("gfortran -c $(holdup flags --eztrace --fortran)")
	w.shell("gfortran -g -o app steps.f90 holdup.o eztrace.o " + instrument + " && ./app")
	w.expect("--paused ./app", "~main(~steps(seen))")
}

func TestEZTraceCallsWithEZTrace(t *testing.T) {
	w := newWorkshop(t)
	if !filepath.IsAbs(w.shell("gcc -print-file-name=libeztrace-lib.so")) {
		testenv.Missing(t, "libeztrace-lib.so", "eztrace")
	}
	w.shell("gcc -DREAL -o app eztrace.c -leztrace-lib " + instrument)
	w.expect("--paused ./app", "~main(started resumed)")
	w.shell("rm -rf *_trace && gfortran -g -o app steps.f90 -leztrace-lib " + instrument)
	w.expect("--paused ./app", "~main(~steps(seen))")
}

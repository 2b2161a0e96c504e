package probe_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"holdup/internal/testenv"
)

// libraryOf returns the path of a library that gcc links to.
func libraryOf(t *testing.T, name, debianPackage string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), testenv.Tool(t, "gcc", "gcc"), "-print-file-name="+name)
	path := strings.TrimSpace(string(must[[]byte](t)(command.Output())))
	if !filepath.IsAbs(path) {
		testenv.Missing(t, name, debianPackage)
	}
	return path
}

// gompPlugins builds a library for each runtime: the system's libgomp, a renamed copy, and libomp under such
// a name. A name must be as long as libgomp's. Those that end in "blind" call only wrapped functions, and those
// that end in "orphan" are built from gomp_orphan.c.
func gompPlugins(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	rename := func(from, to, runtime string) {
		content := bytes.ReplaceAll(must[[]byte](t)(os.ReadFile(from)), []byte("libgomp.so.1"), []byte(runtime))
		if err := os.WriteFile(filepath.Join(dir, to), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	rename(libraryOf(t, "libgomp.so.1", "gcc"), "libcopy.so.1", "libcopy.so.1")
	for suffix, build := range map[string][2]string{
		"": {"gomp_plugin.c", "-UONLY_WRAPPED"}, "blind": {"gomp_plugin.c", "-DONLY_WRAPPED"}, "orphan": {"gomp_orphan.c", "-fplt"},
	} {
		plugin := compile(t, "gcc", build[0], "-O2", "-fopenmp", "-shared", "-fPIC", "-Wl,-rpath,$ORIGIN", build[1])
		for _, runtime := range []string{"gomp", "copy", "llvm"} {
			rename(plugin, runtime+suffix, "lib"+runtime+".so.1")
		}
	}
	return dir
}

func TestGompIsNotPretended(t *testing.T) {
	launch{}.unharmed(t, program(t, "gomp_host.c"), "detect")
}

func TestGompPrivateRuntimes(t *testing.T) {
	for _, libraries := range []string{
		":copy", ":gomp :copy :gomp", "l:gomp l:copy", ":gompblind :copyblind", "l:copyblind l:gompblind",
		"g:gomp :copy", "g:gomp :copyblind", "g:copy l:gompblind", "c:gomp c:copy c:gomp", ":gomp :llvm :copy",
		"d:gomp", "g:gomp d:copy", "g:gomp dl:copyblind",
	} {
		parallel(t, libraries, func(t *testing.T) {
			dir := gompPlugins(t)
			if strings.Contains(libraries, "llvm") {
				libomp := libraryOf(t, "libomp.so.5", "libomp-dev")
				if err := os.Symlink(libomp, filepath.Join(dir, "libllvm.so.1")); err != nil {
					t.Fatal(err)
				}
			}
			args := strings.Fields(strings.ReplaceAll(libraries, ":", ":"+dir+"/"))
			traceGomp(t, "passive", append([]string{program(t, "gomp_host.c"), "load"}, args...)...).wantRegions(t, len(args))
		})
	}
}

func TestGompTailCallsReachTheirOwnRuntime(t *testing.T) {
	dir := gompPlugins(t)
	for _, c := range []struct{ first, second, preloaded string }{
		{"", "", ""}, {"l", "l", ""}, {"g", "d", ""}, {"", "dl", libraryOf(t, "libgomp.so.1", "gcc")},
	} {
		parallel(t, c.first+","+c.second, func(t *testing.T) {
			im := launch{after: c.preloaded}.
				unharmed(t, program(t, "gomp_host.c"), "orphans", c.first+":"+dir+"/gomporphan", c.second+":"+dir+"/copyorphan")[0]
			// Each thread of each region has the explicit barrier and the closing one.
			if im.wantRegions(t, 2); im.countWaits("barrier") != 8 || len(im.gaveUp) > 0 {
				t.Errorf("%q, and it gave up with %q", im.story(), im.gaveUp)
			}
		})
	}
}

func TestGompSaysThatItMissesCallsThroughDlsym(t *testing.T) {
	host := compile(t, "gcc", "ompt_host.c", "-ldl")
	launch{}.unharmed(t, host, "host", libraryOf(t, "libgomp.so.1", "gcc"))[0].wantOmptReason(t, "as through dlsym")
}

func TestGompRoutesAreUsedAgain(t *testing.T) {
	dir := gompPlugins(t)
	if im := (launch{}).unharmed(t, program(t, "gomp_host.c"), "reload", dir+"/copy", dir+"/libcopy.so.1")[0]; len(im.gaveUp) > 0 {
		t.Errorf("gave up: %q", im.gaveUp)
	}
}

func TestGompInitialRuntimeServesAll(t *testing.T) {
	dir := gompPlugins(t)
	im := launch{after: filepath.Join(dir, "libcopy.so.1")}.
		unharmed(t, program(t, "gomp_host.c"), "load", ":"+dir+"/gomp", ":"+dir+"/gompblind")[0]
	im.wantRegions(t, 2)
}

func TestGompOnLibompIsCountedOnce(t *testing.T) {
	libomp := libraryOf(t, "libomp.so.5", "libomp-dev")
	launch{after: libomp}.unharmed(t, gompWaitsProgram(t), "regions")[0].wantRegions(t, 2)
}

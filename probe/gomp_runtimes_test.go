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

// libraryOf returns the path of a library that a compiler links to.
func libraryOf(t *testing.T, compiler, name, debianPackage string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), testenv.Tool(t, compiler, compiler), "-print-file-name="+name)
	path := strings.TrimSpace(string(must[[]byte](t)(command.Output())))
	if !filepath.IsAbs(path) {
		testenv.Missing(t, name, debianPackage)
	}
	return path
}

// gompPlugins builds a library for each runtime: the system's libgomp, a renamed copy, and libomp under such
// a name. A name must be as long as libgomp's. Those that end in "blind" call only wrapped functions.
func gompPlugins(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	rename := func(from, to, runtime string) {
		content := bytes.ReplaceAll(must[[]byte](t)(os.ReadFile(from)), []byte("libgomp.so.1"), []byte(runtime))
		if err := os.WriteFile(filepath.Join(dir, to), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	rename(libraryOf(t, "gcc", "libgomp.so.1", "gcc"), "libcopy.so.1", "libcopy.so.1")
	for suffix, macro := range map[string]string{"": "-UONLY_WRAPPED", "blind": "-DONLY_WRAPPED"} {
		plugin := compile(t, "gcc", "gomp_plugin.c", "-O2", "-fopenmp", "-shared", "-fPIC", "-Wl,-rpath,$ORIGIN", macro)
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
	} {
		parallel(t, libraries, func(t *testing.T) {
			dir := gompPlugins(t)
			if strings.Contains(libraries, "llvm") {
				libomp := libraryOf(t, "gcc", "libomp.so.5", "libomp-dev")
				if err := os.Symlink(libomp, filepath.Join(dir, "libllvm.so.1")); err != nil {
					t.Fatal(err)
				}
			}
			args := strings.Fields(strings.ReplaceAll(libraries, ":", ":"+dir+"/"))
			traceGomp(t, "passive", append([]string{program(t, "gomp_host.c"), "load"}, args...)...).wantRegions(t, len(args))
		})
	}
}

func TestGompInitialRuntimeServesAll(t *testing.T) {
	dir := gompPlugins(t)
	im := launch{after: filepath.Join(dir, "libcopy.so.1")}.
		unharmed(t, program(t, "gomp_host.c"), "load", ":"+dir+"/gomp", ":"+dir+"/gompblind")[0]
	im.wantRegions(t, 2)
}

func TestGompOnLibompIsCountedOnce(t *testing.T) {
	libomp := libraryOf(t, "gcc", "libomp.so.5", "libomp-dev")
	launch{after: libomp}.unharmed(t, gompWaitsProgram(t), "regions")[0].wantRegions(t, 2)
}

package symbol

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

// buildStripped returns a stripped program that links to app.debug, and that file's contents.
func buildStripped(t *testing.T, flags string) (program, []byte) {
	p := build(t, "calls.c", "gcc -g "+flags)
	debug := filepath.Join(t.TempDir(), "app.debug")
	run(t, "objcopy", "--only-keep-debug", p.path, debug)
	run(t, "objcopy", "--strip-all", "--add-gnu-debuglink="+debug, p.path)
	return p, must(os.ReadFile(debug))
}

func write(t *testing.T, path string, data []byte) {
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, data, 0o600))
}

func resolverAt(root string) *Resolver {
	resolver := NewResolver()
	resolver.search.root = root
	return resolver
}

func expectError(t *testing.T, resolver *Resolver, path, buildID, want string) {
	t.Helper()
	if _, err := resolver.Open(path, buildID); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("Open(%s) gave %v, want %q", path, err, want)
	}
}

func TestDebugLink(t *testing.T) {
	for _, linker := range []string{"-Wl,--build-id", "-Wl,--build-id=none"} {
		p, debug := buildStripped(t, "-O2 "+linker)
		_, otherDebug := buildStripped(t, "-O0 "+linker)
		root, home := t.TempDir(), filepath.Dir(must(realPath(p.path)))
		for _, dir := range []string{home, home + "/.debug", root + home} {
			write(t, dir+"/app.debug", debug)
			expect(t, callsStacks, p.stacks(must(resolverAt(root).Open(p.path, ""))))
			write(t, dir+"/app.debug", otherDebug)
			expect(t, true, Unnamed(p.stacks(must(resolverAt(root).Open(p.path, "")))[0]))
		}
	}
}

func TestBuildID(t *testing.T) {
	p, debug := buildStripped(t, "-O2 -Wl,--build-id")
	other, otherDebug := buildStripped(t, "-O0 -Wl,--build-id")
	id, root, empty := p.buildID(), t.TempDir(), t.TempDir()
	installed := filepath.Join(root, ".build-id", id[:2], id[2:]+".debug")
	write(t, installed, debug)
	expect(t, callsStacks, p.stacks(must(resolverAt(root).Open(p.path, id))))

	check(t, os.Rename(other.path, p.path))
	expectError(t, resolverAt(empty), p.path, id, "rebuilt since the run")
	expect(t, callsStacks, p.stacks(must(resolverAt(root).Open(p.path, id))))

	check(t, os.Remove(p.path))
	expectError(t, resolverAt(empty), p.path, id, "missing")
	expect(t, callsStacks, p.stacks(must(resolverAt(root).Open(p.path, id))))

	write(t, installed, otherDebug)
	expectError(t, resolverAt(root), p.path, id, "missing")
	expectError(t, resolverAt(root), p.path, "x", "missing")
}

func TestOnlyRegularELFFiles(t *testing.T) {
	fifo := filepath.Join(t.TempDir(), "fifo")
	check(t, syscall.Mkfifo(fifo, 0o600))
	for _, path := range []string{fifo, os.DevNull, t.TempDir()} {
		expectError(t, NewResolver(), path, "", "not a regular file")
	}
	expectError(t, NewResolver(), "testdata/mark.c", "", "not a valid ELF file")
}

func TestDebuginfod(t *testing.T) {
	p, debug := buildStripped(t, "-O2 -Wl,--build-id")
	_, otherDebug := buildStripped(t, "-O0 -Wl,--build-id")
	id, cache := p.buildID(), t.TempDir()
	var downloads atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch strings.TrimSuffix(r.URL.Path, "/buildid/"+id+"/debuginfo") {
		case "/good":
			downloads.Add(1)
			_, _ = w.Write(debug)
		case "/wrong":
			_, _ = w.Write(otherDebug)
		case "/stalled":
			_, _ = w.Write(debug[:len(debug)-1])
			<-r.Context().Done()
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	t.Setenv("DEBUGINFOD_CACHE_PATH", cache)
	t.Setenv("DEBUGINFOD_TIMEOUT", "30")

	t.Setenv("DEBUGINFOD_URLS", server.URL+"/wrong "+server.URL+"/stalled")
	impatient := NewResolver()
	expect(t, 30*time.Second, impatient.search.servers.patience)
	impatient.search.servers.patience = 100 * time.Millisecond
	expect(t, true, Unnamed(p.stacks(must(impatient.Open(p.path, id)))[0]))
	expect(t, nil, must(filepath.Glob(cache+"/*/*")))

	t.Setenv("DEBUGINFOD_URLS", server.URL+"/absent "+server.URL+"/wrong "+server.URL+"/good/")
	expect(t, callsStacks, p.stacks(p.open(t)))
	expect(t, callsStacks, p.stacks(must(NewResolver().Open(p.path+".gone", id))))
	expect(t, 1, downloads.Load())
	expect(t, []string{filepath.Join(cache, id, "debuginfo")}, must(filepath.Glob(cache+"/*/*")))
}

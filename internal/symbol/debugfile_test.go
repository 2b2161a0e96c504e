package symbol

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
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

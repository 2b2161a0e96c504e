package probebuild

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPrivate(t *testing.T) {
	dir := t.TempDir()
	for mode, want := range map[os.FileMode]bool{0o700: true, 0o755: true, 0o770: false, 0o777: false} {
		if err := os.Chmod(dir, mode); err != nil {
			t.Fatal(err)
		}
		if private(dir) != want {
			t.Errorf("mode %o is private: %v", mode, !want)
		}
	}
}

func TestKeyFollowsTheCompiler(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cc")
	keys := map[string]bool{}
	for _, content := range []string{"old", "newer"} {
		if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
		for _, compiler := range []Compiler{{path}, {path, "-m64"}, {"/bin/sh", path}} {
			keys[hashKey(compiler.identity()...)] = true
		}
	}
	if len(keys) != 6 {
		t.Errorf("six compilers have %d keys", len(keys))
	}
}

func TestMissingCompilerHasARemedy(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv(CompilerVariable, "")
	if _, err := FindCompiler(); !errors.Is(err, errNoCompiler) || !strings.Contains(err.Error(), "install") {
		t.Errorf("the error is %v", err)
	}
}

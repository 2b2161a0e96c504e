package symbol

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func functionsIn(read func(io.Reader, func(generatedFunction)), content []byte) (found []generatedFunction) {
	read(bytes.NewReader(content), func(function generatedFunction) { found = append(found, function) })
	return found
}

func TestPerfMap(t *testing.T) {
	content := "0x1000 0x20 long A.b(int, int)\nnonsense\n2000 zz name\n2000 10 " + strings.Repeat("x", 40<<10) + "\n3000 8 last"
	got := functionsIn(readPerfMap, []byte(content))
	if len(got) != 3 || got[0] != (generatedFunction{0x1000, 0x20, "long A.b(int, int)"}) || got[2] != (generatedFunction{0x3000, 8, "last"}) {
		t.Errorf("it has %.200v", got)
	}
}

func jitdumpOf(functions ...generatedFunction) []byte {
	put := func(to []byte, value any) []byte {
		to, _ = binary.Append(to, binary.NativeEndian, value)
		return to
	}
	content := put(nil, [10]uint32{0x4A695444, 1, 40})
	for _, f := range functions {
		content = put(content, [6]uint32{2, 24}) // line numbers
		content = put(content, [6]uint32{0, uint32(56 + len(f.name) + 1 + int(f.size))})
		content = put(content, [4]uint64{f.start, f.start, f.size})
		content = append(append(content, f.name...), make([]byte, 1+f.size)...)
	}
	return content
}

func TestJitdumpCutAnywhere(t *testing.T) {
	want := []generatedFunction{{0x1000, 16, "first"}, {0x2000, 32, "second"}}
	content := jitdumpOf(want...)
	for size := range len(content) + 1 {
		got := functionsIn(readJitdump, content[:size])
		if !slices.Equal(got, want[:len(got)]) || size == len(content) && len(got) != len(want) {
			t.Fatalf("%d bytes have %v", size, got)
		}
	}
}

func TestGeneratedCodeOfAnEarlierProcessIsNotNamed(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("JITDUMPDIR", dir)
	path := filepath.Join(dir, ".debug/jit/llvm-IR-jit-1", fmt.Sprintf("jit-%d.dump", os.Getpid()))
	content := jitdumpOf(generatedFunction{0x1000, 16, "freed"}, generatedFunction{0x1008, 8, "julia_solve_12"})
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, content, 0o600) != nil {
		t.Fatal("cannot write", path)
	}
	for age, want := range map[time.Duration][]string{time.Minute: {"freed", "solve"}, -time.Minute: nil} {
		code := generatedCode{uint64(os.Getpid()), time.Now().Add(-age), []uint64{0x1010, 0x100f, 0x1000}}
		var got []string
		for _, event := range code.names() {
			got = append(got, event.Symbol().Function)
		}
		if !slices.Equal(got, want) {
			t.Errorf("a process of age %v has %q", age, got)
		}
	}
}

func TestGeneratedFrames(t *testing.T) {
	for name, want := range map[string]struct {
		Frame
		system bool
	}{
		"long[] app.Index$Part.rebuild(long, java.lang.String)": {Frame{Function: "app.Index$Part.rebuild"}, false},
		"int java.util.HashMap.hash(java.lang.Object)":          {Frame{Function: "java.util.HashMap.hash"}, true},
		"Interpreter":                             {Frame{Function: Interpreted}, false},
		"_complete_monitor_locking_Java":          {Frame{Function: "<stub> _complete_monitor_locking_Java"}, true},
		"JS:*rebuild file:///app/index.mjs:41:17": {Frame{"rebuild", "/app/index.mjs", 41}, false},
		"LazyCompile:~get size /app/index.js:7":   {Frame{"get size", "/app/index.js", 7}, false},
		"JS:^ node:internal/fs/utils:12:3":        {Frame{"<anonymous>", "node:internal/fs/utils", 12}, true},
		"julia_solve!_1234":                       {Frame{Function: "solve!"}, false},
		"any other name":                          {Frame{Function: "any other name"}, false},
	} {
		if got := generatedFrame(name); got != want.Frame || IsSystem("", got.Function, got.File) != want.system {
			t.Errorf("%s gives %v, which is system code: %t", name, got, !want.system)
		}
	}
}

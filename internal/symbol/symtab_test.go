package symbol

import (
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"holdup/internal/testenv"
)

func TestSymbolsAlone(t *testing.T) {
	for _, c := range []struct {
		source, command string
		want            []string
	}{
		{"calls.c", "gcc -O3", []string{"cloned", "split"}},
		{"parallel.cc", "g++ -O2 -fopenmp", []string{"ns::first", "ns::second", "main"}},
		{"scopes.cc", "clang++ -O0", []string{"main", "ns::Box::fill", "ns::tagged", "ns::lambdas", "ns::lambdas::{lambda}", "std::for_each"}},
		{"solver.f90", "gfortran -O0 -fopenmp", []string{"mesh::refine", "mesh::refine", "legacy_", "legacy_", "inner", "MAIN__"}},
	} {
		forEach(t, c.source, []string{c.command}, func(t *testing.T, p program) {
			expect(t, c.want, p.stacks(p.open(t)))
		})
	}
}

func addressOf(symbols []elf.Symbol, name string) uint64 {
	return symbols[slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == name })].Value
}

func TestStripped(t *testing.T) {
	p := build(t, "calls.c", "gcc -O0 -rdynamic")
	im := must(openImage(p.path))
	defer im.close()
	unnamed := fmt.Sprintf("app+%#x", addressOf(must(im.Symbols()), "cloned"))
	stub := im.Section(".plt").Addr + 16

	run(t, "objcopy", "--strip-all", p.path)
	file := p.open(t)
	expect(t, []string{unnamed, "split"}, p.stacks(file))
	expect(t, true, Unnamed(unnamed))
	expect(t, []Frame{{Function: "app+0x12345678"}}, file.Frames(0x12345678))
	expect(t, true, IsSystem("app", file.Frames(stub)[0].Function, ""))

	t.Run("without section headers", func(t *testing.T) {
		id, data := p.buildID(), must(os.ReadFile(p.path))
		clear(data[0x28:0x30]) // e_shoff
		clear(data[0x3c:0x40]) // e_shnum, e_shstrndx
		check(t, os.WriteFile(p.path, data, 0o600))
		expect(t, unnamed, p.stacks(must(NewResolver().Open(p.path, id)))[0])
	})
}

func askGCC(t testing.TB, question string) string {
	return strings.TrimSpace(string(must(exec.Command(testenv.Tool(t, "gcc", "gcc"), question).Output())))
}

func TestLibcHasPlainNamesAndNoDWARF(t *testing.T) {
	libc := program{path: askGCC(t, "-print-file-name=libc.so.6")}.open(t)
	symbols := must(libc.binary.DynamicSymbols())
	for _, name := range []string{"rand", "read", "free", "lseek", "pthread_mutex_lock"} {
		expect(t, []Frame{{Function: name}}, libc.Frames(addressOf(symbols, name)+1))
	}
}

// BenchmarkLargeProgram opens gcc's compiler proper and names 5,000 addresses.
func BenchmarkLargeProgram(b *testing.B) {
	cc1 := program{path: askGCC(b, "-print-prog-name=cc1")}
	for b.Loop() {
		file := cc1.open(b)
		text := file.binary.Section(".text")
		for i := range uint64(5000) {
			file.Frames(text.Addr + text.Size/5000*i)
		}
	}
}

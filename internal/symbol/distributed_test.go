package symbol

import (
	"bytes"
	"debug/elf"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// These tests cover the forms in which distributions and large builds keep debug information.

var scopesStacks = []string{
	"ns::Box::Box@constructor main@main", "ns::Box::operator<@less ns::Box::fill@fill", "ns::tagged@tagged",
	"ns::lambdas::{lambda}@inlined ns::lambdas@lambdas", "ns::lambdas::{lambda}@outlined",
}

func TestSplitDWARF(t *testing.T) {
	for command, packager := range map[string]string{
		"g++ -gdwarf-4": "dwp", "g++ -gdwarf-5": "llvm-dwp", "clang++ -gdwarf-4": "llvm-dwp", "clang++ -gdwarf-5": "llvm-dwp",
	} {
		forEach(t, "scopes.cc", []string{command + " -O2 -gsplit-dwarf -ffunction-sections"}, func(t *testing.T, p program) {
			expect(t, scopesStacks, p.stacks(p.open(t))[:5])

			// A second unit comes first, so that this one's parts are not at the package's start.
			other := build(t, "calls.c", strings.NewReplacer("clang++", "clang", "g++", "gcc").Replace(command)+" -O2 -gsplit-dwarf")
			run(t, packager, other.path+".dwo", p.path+".dwo", "-o", p.path+".dwp")
			check(t, os.Rename(other.path+".dwo", p.path+".dwo"))
			expect(t, scopesStacks, p.stacks(p.open(t))[:5])

			// The .dwo file is now another unit's, so only symbols and lines are left.
			check(t, os.Remove(p.path+".dwp"))
			expect(t, "main@constructor", p.stacks(p.open(t))[0])
		})
	}
}

func TestSplitDWARFInAMovedDirectory(t *testing.T) {
	p := build(t, "calls.c", "gcc -g -O2 -gz -gsplit-dwarf -fdebug-types-section")
	moved := filepath.Join(t.TempDir(), "moved")
	check(t, os.Rename(filepath.Dir(p.path), moved))
	p.path = filepath.Join(moved, "app")
	expect(t, callsStacks, p.stacks(p.open(t)))
}

func TestDwz(t *testing.T) {
	for _, flags := range []string{"-gdwarf-4", "-gdwarf-5", "-gdwarf-5 --dwarf-5"} {
		compilerFlag, dwzFlags := strings.Fields(flags)[0], strings.Fields(flags)[1:]
		forEach(t, "scopes.cc", []string{"g++ -O2 " + compilerFlag}, func(t *testing.T, p program) {
			twin, shared := filepath.Join(t.TempDir(), "twin"), filepath.Join(filepath.Dir(p.path), "shared.debug")
			write(t, twin, must(os.ReadFile(p.path)))
			run(t, "dwz", append(dwzFlags, "-m", shared, "-M", "shared.debug", p.path, twin)...)
			expect(t, scopesStacks, p.stacks(p.open(t))[:5])

			// Without the shared file, symbols take over.
			root, binary := t.TempDir(), must(openImage(p.path))
			defer binary.close()
			_, id := binary.supplementLink()
			content := must(os.ReadFile(shared))
			check(t, os.Remove(shared))
			frames := must(resolverAt(root).Open(p.path, "")).Frames(p.marks[1])
			expect(t, "ns::Box::fill", frames[0].Function)
			expect(t, 1, len(frames))

			if len(dwzFlags) == 0 { // DWARF 5's own form has no build id.
				write(t, filepath.Join(root, ".build-id", id[:2], id[2:]+".debug"), content)
				expect(t, scopesStacks, p.stacks(must(resolverAt(root).Open(p.path, "")))[:5])
			}
		})
	}
}

func TestMiniDebugInfo(t *testing.T) {
	p := build(t, "calls.c", "gcc -O0 -rdynamic")
	mini := p.path + ".mini"
	run(t, "objcopy", "--only-keep-debug", p.path, mini)
	run(t, "objcopy", "--strip-all", "--keep-symbol=cloned", mini)
	run(t, "xz", mini)
	run(t, "objcopy", "--strip-all", p.path)
	expect(t, true, Unnamed(p.stacks(p.open(t))[0]))

	run(t, "objcopy", "--add-section", miniDebugSection+"="+mini+".xz", p.path)
	file := p.open(t)
	expect(t, []string{"cloned", "split"}, p.stacks(file)) // The second is exported.
	expect(t, false, file.Stripped())
	expect(t, true, slices.ContainsFunc(slices.Collect(file.Functions()), func(f Function) bool { return f.Name == "cloned" }))
}

func TestLargeSectionsAreUnpackedOnce(t *testing.T) {
	for _, method := range []string{"zlib", "zlib-gnu", "zstd"} {
		t.Setenv("XDG_CACHE_HOME", t.TempDir())
		p, content := build(t, "calls.c", "gcc"), bytes.Repeat([]byte(method), cachedFrom)
		write(t, p.path+".content", content)
		run(t, "objcopy", "--add-section", ".debug_str="+p.path+".content", p.path)
		run(t, "objcopy", "--compress-debug-sections="+method, p.path)
		im := must(openImage(p.path))
		read := func() []byte {
			strings := im.debugSection("str")
			return strings.read(0, strings.size).data
		}
		expect(t, method != "zlib-gnu", im.Section(".debug_str") != nil && im.Section(".debug_str").Flags&elf.SHF_COMPRESSED != 0)
		expect(t, true, bytes.Equal(content, read()))

		cached := must(filepath.Glob(must(ownCache("sections")) + "/*"))
		expect(t, 1, len(cached))
		content[0]++
		write(t, cached[0], content)
		expect(t, true, bytes.Equal(content, read()))
		im.close()
	}
}

func TestCacheKeepsWhatWasUsedLast(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	dir := must(ownCache("sections"))
	store := func(key string) {
		check(t, must(cachedFile(key, 1, func(out io.Writer) error { _, err := out.Write([]byte{0}); return err })).Close())
	}
	for age, key := range []string{"newer", "older", "reused"} {
		store(key)
		check(t, os.Chtimes(filepath.Join(dir, key), time.Time{}, time.Now().Add(-time.Duration(age+1)*time.Hour)))
	}
	store("reused")
	trimCache(dir, 2)
	expect(t, []string{dir + "/newer", dir + "/reused"}, must(filepath.Glob(dir+"/*")))
}

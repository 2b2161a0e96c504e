package symbol

import (
	"sync"
	"testing"
)

var callsStacks = []string{"leaf@leaf middle@middle cloned@cloned", "split@split"}

func TestC(t *testing.T) {
	forEach(t, "calls.c", []string{
		"gcc -g -O0", "gcc -g -O3", "gcc -gdwarf-4 -O2 -no-pie", "gcc -g -O2 -flto", "gcc -g -gdwarf64 -O2",
		"gcc -g -O2 -gz", "gcc -g -O2 -gz=zlib-gnu", "gcc -g -O2 -ffunction-sections -Wl,--gc-sections",
		"clang -g -O0", "clang -g -O2 -ffunction-sections -Wl,--gc-sections", "clang -gdwarf-4 -O2",
	}, func(t *testing.T, p program) {
		expect(t, callsStacks, p.stacks(p.open(t)))
	})
}

func TestCxx(t *testing.T) {
	forEach(t, "scopes.cc", []string{
		"g++ -g -O0", "g++ -g -O2", "g++ -gdwarf-4 -O2 -flto", "clang++ -g -O0", "clang++ -g -O2",
	}, func(t *testing.T, p program) {
		file := p.open(t)
		expect(t, []string{
			"ns::Box::Box@constructor main@main",
			"ns::Box::operator<@less ns::Box::fill@fill",
			"ns::tagged@tagged",
			"ns::lambdas::{lambda}@inlined ns::lambdas@lambdas",
			"ns::lambdas::{lambda}@outlined",
		}, p.stacks(file)[:5])

		expect(t, "main::{lambda}@each", p.innermost(file)[5])
		frames := file.Frames(p.marks[5])
		expect(t, "std::for_each", frames[1].Function)
		expect(t, false, IsSystem("app", frames[0].Function, frames[0].File))
		expect(t, true, IsSystem("app", "", frames[1].File))
	})
}

func TestOpenMP(t *testing.T) {
	forEach(t, "parallel.cc", []string{
		"g++ -g -O0 -fopenmp", "g++ -g -O2 -fopenmp", "g++ -g -O2 -fopenmp -flto",
		"clang++ -g -O0 -Xclang -fopenmp", "clang++ -g -O2 -Xclang -fopenmp",
	}, func(t *testing.T, p program) {
		expect(t, []string{"ns::first@first", "ns::second@second", "main@main"}, p.innermost(p.open(t)))
	})
}

func TestFortran(t *testing.T) {
	forEach(t, "solver.f90", []string{"gfortran -g -O0 -fopenmp", "gfortran -g -O2 -fopenmp"}, func(t *testing.T, p program) {
		expect(t, []string{
			"mesh::refine@refine", "mesh::refine@refine_body", "legacy@legacy", "legacy@legacy_body",
			"inner@inner", "solver@solver_body",
		}, p.innermost(p.open(t)))
	})
}

func TestRust(t *testing.T) {
	forEach(t, "app.rs", []string{"rustc -g", "rustc -g -O", "rustc -g -O -Csymbol-mangling-version=v0"}, func(t *testing.T, p program) {
		file := p.open(t)
		expect(t, "app::store::Cache::get@get <app::store::Cache as core::ops::drop::Drop>::drop@drop", p.stacks(file)[0])
		expect(t, "app::main::{closure}@closure", p.innermost(file)[1])
		for _, frame := range file.Frames(p.marks[0]) {
			expect(t, false, IsSystem("app", frame.Function, frame.File))
		}
	})
}

func TestVariable(t *testing.T) {
	variables := func(t *testing.T, p program) (names []string) {
		file := p.open(t)
		for _, address := range p.marks {
			names = append(names, file.Variable(address))
		}
		return names
	}
	forEach(t, "globals.cc", []string{"g++ -g -O2", "clang++ -g", "g++ -gdwarf-4 -gsplit-dwarf", "clang++ -g -gsplit-dwarf"}, func(t *testing.T, p program) {
		expect(t, []string{
			"cache_lock", "cache_lock+0x4", "locks[3]", "pool.lock", "ns::shards[1][2].lock", "ns::stripes[1]", "main::once", "",
		}, variables(t, p))

		run(t, "objcopy", "--strip-debug", p.path)
		names := variables(t, p)
		expect(t, []string{"cache_lock", "pool+0x28", "main::once"}, []string{names[0], names[3], names[6]})
	})
}

func TestConcurrentUse(t *testing.T) {
	p := build(t, "calls.c", "gcc -g -O2")
	resolver := NewResolver()
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			file := must(resolver.Open(p.path, ""))
			expect(t, callsStacks, p.stacks(file))
			expect(t, "", file.Variable(p.marks[0]))
		})
	}
	group.Wait()
}

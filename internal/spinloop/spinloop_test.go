package spinloop_test

import (
	"debug/elf"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"holdup/internal/format/spec"
	"holdup/internal/machinecode"
	"holdup/internal/symbol"
	"holdup/internal/testenv"
)

var packages = map[string]string{"gcc": "gcc", "g++": "g++", "clang": "clang", "clang++": "clang", "rustc": "rustc"}

const clangForArm = "clang --target=aarch64-linux-gnu -fuse-ld=lld -nostdlib -ffreestanding "

// builds each make a library of a file in testdata, whose functions are named for what their loops are.
var builds = []string{
	"gcc -O0 loops.c", "gcc -O2 loops.c", "gcc -Os -fno-plt -fcf-protection -fstack-protector-all loops.c",
	"clang -O0 loops.c", "clang -O2 loops.c",
	clangForArm + "-O0 -moutline-atomics loops.c", clangForArm + "-O2 -mno-outline-atomics loops.c",
	clangForArm + "-O2 -moutline-atomics loops.c", clangForArm + "-O2 -march=armv8.3-a loops.c",
	"g++ -O0 loops.cc", "g++ -O2 loops.cc", "clang++ -O0 loops.cc", "clang++ -O2 loops.cc",
	"rustc -Copt-level=0 loops.rs", "rustc -Copt-level=2 loops.rs",
}

func TestLoopsAreWhatTheirNamesSay(t *testing.T) {
	for _, build := range builds {
		t.Run(build, func(t *testing.T) {
			t.Parallel()
			checkLibrary(t, compile(t, build))
		})
	}
}

func compile(t *testing.T, build string) (library string) {
	library = filepath.Join(t.TempDir(), "libloops.so")
	args := append(strings.Fields(build), "-o", library)
	if args[0] == "rustc" {
		args = append(args, "--crate-type=cdylib", "--edition=2021")
	} else {
		args = append(args, "-shared", "-fPIC")
	}
	command := exec.Command(testenv.Tool(t, args[0], packages[args[0]]), args[1:]...)
	command.Dir = "testdata"
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return library
}

func checkLibrary(t *testing.T, path string) {
	file, err := symbol.NewResolver().Open(path, "")
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for name, instructions := range functionsOf(t, path) {
		strongest, waiting := spec.NoLoop, map[uint64]machinecode.Instruction{}
		for _, in := range instructions {
			sort := file.Loop(in.Address, false)
			if in.Flow == machinecode.Call && sort > spec.AtomicLoop && file.Loop(in.Next-1, true) == spec.NoLoop {
				t.Errorf("%s: the call at %#x is judged differently by its return address", name, in.Address)
			}
			if strongest = max(strongest, sort); sort > spec.AtomicLoop {
				waiting[in.Address] = in
			}
		}
		var right bool
		switch prefix, _, _ := strings.Cut(name, "_"); prefix {
		case "spin":
			right = strongest == spec.SpinLoop && hasCycle(waiting)
		case "try":
			right = strongest >= spec.TryLoop && hasCycle(waiting)
		case "atomic": // Where the operation is a call, the callee has the locked instruction.
			right = strongest == spec.AtomicLoop || strongest == spec.NoLoop && callsAny(instructions)
		case "work":
			right = strongest == spec.NoLoop
		default:
			continue
		}
		if checked++; !right {
			t.Errorf("%s is of sort %d, with %d instructions that wait", name, strongest, len(waiting))
		}
	}
	if checked < 12 {
		t.Errorf("only %d functions were checked", checked)
	}
}

// functionsOf decodes the functions that a library exports.
func functionsOf(t *testing.T, path string) map[string][]machinecode.Instruction {
	library, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = library.Close() }()
	symbols, _ := library.DynamicSymbols()
	section := library.Section(".text")
	text, _ := section.Data()
	functions := map[string][]machinecode.Instruction{}
	for _, s := range symbols {
		for at := s.Value; elf.ST_TYPE(s.Info) == elf.STT_FUNC && at >= section.Addr && at < s.Value+s.Size; {
			in := machinecode.Code{Machine: library.Machine, Address: at, Bytes: text[at-section.Addr:]}.Decode()
			functions[s.Name] = append(functions[s.Name], in)
			if library.Machine == elf.EM_AARCH64 {
				at += 4
			} else {
				at = in.Next
			}
		}
	}
	return functions
}

// hasCycle reports whether the instructions form a whole loop, so that any sample of that counts.
func hasCycle(instructions map[uint64]machinecode.Instruction) bool {
	for before := -1; before != len(instructions); {
		before = len(instructions)
		for address, in := range instructions {
			_, goesOn := instructions[in.Next]
			_, jumps := instructions[in.Target]
			if !jumps && (!goesOn || in.Flow == machinecode.Jump) {
				delete(instructions, address)
			}
		}
	}
	return len(instructions) > 0
}

func callsAny(instructions []machinecode.Instruction) bool {
	for _, in := range instructions {
		if in.Flow == machinecode.Call {
			return true
		}
	}
	return false
}

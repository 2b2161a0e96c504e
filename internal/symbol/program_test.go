package symbol

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/testenv"
)

func TestMain(m *testing.M) {
	// No test may reach the user's servers.
	if err := os.Unsetenv("DEBUGINFOD_URLS"); err != nil {
		panic(err)
	}
	cache := must(os.MkdirTemp("", "holdup-test-"))
	defer func() { _ = os.RemoveAll(cache) }()
	if err := os.Setenv("XDG_CACHE_HOME", cache); err != nil {
		panic(err)
	}
	m.Run()
}

var debianPackages = map[string]string{
	"gcc": "gcc", "g++": "g++", "clang": "clang", "clang++": "clang", "gfortran": "gfortran", "rustc": "rustc",
	"objcopy": "binutils", "dwz": "dwz", "dwp": "binutils", "llvm-dwp": "llvm", "xz": "xz-utils",
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect[T any](t testing.TB, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func run(t testing.TB, tool string, args ...string) {
	t.Helper()
	if out, err := exec.Command(testenv.Tool(t, tool, debianPackages[tool]), args...).CombinedOutput(); err != nil {
		t.Fatalf("%s %q: %v\n%s", tool, args, err, out)
	}
}

// A program is a file of testdata, compiled and run.
type program struct {
	path, source string
	marks        []uint64 // the addresses that it printed
}

// build takes the compiler and its flags as one string.
func build(t testing.TB, source, command string) program {
	t.Helper()
	dir := t.TempDir()
	p := program{path: filepath.Join(dir, "app"), source: must(filepath.Abs("testdata/" + source))}
	mark := filepath.Join(dir, "mark.o")
	run(t, "gcc", "-c", "-fPIC", "testdata/mark.c", "-o", mark)
	args := append(strings.Fields(command), "testdata/"+source, "-o", p.path)
	switch args[0] {
	case "rustc":
		args = append(args, "-Clink-arg="+mark, "-Clink-arg=-lc")
	case "gfortran":
		args = append(args, mark, "-J", dir)
	default:
		if strings.Contains(command, "-gsplit-dwarf") { // The .dwo file goes beside the object.
			run(t, args[0], append(strings.Fields(command)[1:], "-c", "testdata/"+source, "-o", p.path+".o")...)
			args = []string{args[0], p.path + ".o", "-o", p.path}
		}
		args = append(args, mark)
	}
	run(t, args[0], args[1:]...)

	app := exec.Command(p.path)
	app.Env = append(os.Environ(), "OMP_NUM_THREADS=1")
	for line := range strings.FieldsSeq(string(must(app.Output()))) {
		p.marks = append(p.marks, must(strconv.ParseUint(line, 10, 64)))
	}
	return p
}

func (p program) open(t testing.TB) *File {
	t.Helper()
	file, err := NewResolver().Open(p.path, "")
	check(t, err)
	return file
}

func (p program) buildID() string {
	im := must(openImage(p.path))
	defer im.close()
	return im.buildID
}

// stacks describes each mark's frames as "inner@label outer@label", where a label is the comment on
// the frame's line of the source.
func (p program) stacks(file *File) []string {
	lines := strings.Split(string(must(os.ReadFile(p.source))), "\n")
	var stacks []string
	for _, address := range p.marks {
		var frames []string
		for _, frame := range file.Frames(address) {
			text := frame.Function
			if frame.File == p.source && frame.Line > 0 {
				_, label, _ := strings.Cut(lines[frame.Line-1], "@")
				text += "@" + label
			}
			frames = append(frames, text)
		}
		stacks = append(stacks, strings.Join(frames, " "))
	}
	return stacks
}

// innermost is stacks without the callers, for when the optimiser is free to inline or not.
func (p program) innermost(file *File) []string {
	stacks := p.stacks(file)
	for i, stack := range stacks {
		function, rest, _ := strings.Cut(stack, "@")
		label, _, _ := strings.Cut(rest, " ")
		stacks[i] = function + "@" + label
	}
	return stacks
}

func forEach(t *testing.T, source string, commands []string, test func(*testing.T, program)) {
	for _, command := range commands {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			test(t, build(t, source, command))
		})
	}
}

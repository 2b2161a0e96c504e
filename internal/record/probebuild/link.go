package probebuild

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"holdup/internal/record/launch"
)

// Link becomes a compiler's link command, with the static probe added. It returns only if that fails,
// with a *launch.ProgramError if the compiler cannot be started.
func Link(command []string, notices io.Writer) error {
	if err := checkLinksProgram(command); err != nil {
		return err
	}
	path, err := launch.FindProgram(command[0])
	if err != nil {
		return err
	}
	flags, err := LinkFlags(linkerOf(command), notices)
	if err != nil {
		return err
	}
	err = syscall.Exec(path, withLinkFlags(command, flags), os.Environ())
	return launch.ExecFailed(path, err)
}

var bareLinker = regexp.MustCompile(`(^|-)ld(\.\w+)?$`)

func checkLinksProgram(command []string) error {
	if bareLinker.MatchString(filepath.Base(command[0])) {
		return fmt.Errorf("%s is the linker itself: link through a compiler, as in `holdup link -- cc -static -o app main.o`", command[0])
	}
	for i, arg := range command[1:] {
		if command[i] == "-Xlinker" {
			continue
		}
		switch arg {
		case "-c", "-S", "-E", "-fsyntax-only":
			return fmt.Errorf("a command with %s links nothing: compile as usual, and give `holdup link` the command that makes the program", arg)
		case "-shared", "-r":
			return fmt.Errorf("a command with %s makes no program: run it as usual, and give `holdup link` the command that does", arg)
		}
	}
	return nil
}

func linkerOf(command []string) Linker {
	for _, arg := range slices.Backward(command) {
		if name, found := strings.CutPrefix(arg, "-fuse-ld="); found {
			return Linker(strings.TrimPrefix(filepath.Base(name), "ld."))
		}
	}
	return GNULinker
}

// withLinkFlags puts the flags before every library, but after all of a name such as `ccache cc`.
func withLinkFlags(command, flags []string) []string {
	first := 1
	for first < len(command) && !strings.HasPrefix(command[first], "-") && !strings.HasPrefix(command[first], "@") &&
		!strings.Contains(filepath.Base(command[first]), ".so") {
		first++
	}
	linked := slices.Concat(command[:first], flags)
	for _, arg := range command[first:] {
		linked = append(linked, arg)
		if strings.Contains(arg, "--as-needed") {
			linked = append(linked, "-Wl,--no-as-needed") // or a shared runtime would be dropped
		}
	}
	return linked
}

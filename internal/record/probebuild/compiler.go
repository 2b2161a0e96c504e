package probebuild

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"holdup/probe"
)

// CompilerVariable is the environment variable that names a C compiler, with any arguments.
const CompilerVariable = "HOLDUP_CC"

var errNoCompiler = errors.New("no C compiler was found (tried gcc and cc): " +
	"install one, as with `apt install gcc libc6-dev` or `dnf install gcc`, or name one in " + CompilerVariable)

// Compiler is the absolute path of a C compiler, and its first arguments.
type Compiler []string

// FindCompiler returns the compiler that HOLDUP_CC names, or else gcc, or else cc.
func FindCompiler() (Compiler, error) {
	if words := strings.Fields(os.Getenv(CompilerVariable)); len(words) > 0 {
		compiler, err := lookUp(words[0], words[1:])
		if err != nil {
			return nil, fmt.Errorf("%s names the C compiler %s, which is missing or not executable: correct it, or unset it to use gcc",
				CompilerVariable, words[0])
		}
		return compiler, nil
	}
	for _, name := range []string{"gcc", "cc"} {
		if compiler, err := lookUp(name, nil); err == nil {
			return compiler, nil
		}
	}
	return nil, errNoCompiler
}

func lookUp(name string, args []string) (Compiler, error) {
	path, err := exec.LookPath(name)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	return append(Compiler{path}, args...), err
}

func (c Compiler) String() string { return strings.Join(c, " ") }

// Run compiles in dir. Its error holds the compiler's first complaints, and the remedy.
func (c Compiler) Run(dir string, args ...string) error {
	const shownLines = 8
	command := exec.Command(c[0], slices.Concat(c[1:], args)...)
	command.Dir = dir
	command.Env = append(command.Environ(), "TMPDIR="+dir)
	output, err := command.CombinedOutput()
	if err == nil {
		return nil
	}
	remedy := "install gcc and libc's headers, as with `apt install gcc libc6-dev`, or name another compiler in " + CompilerVariable
	if bytes.Contains(output, []byte("No space left")) || bytes.Contains(output, []byte("quota exceeded")) {
		remedy = "free some space, or set XDG_CACHE_HOME to a directory on another disk"
	}
	var complaints strings.Builder
	lines := slices.Collect(strings.Lines(string(output)))
	for _, line := range lines[:min(len(lines), shownLines)] {
		complaints.WriteString("\n    " + strings.TrimSuffix(line, "\n"))
	}
	return fmt.Errorf("the compiler %s failed (%w): %s%s", c, err, remedy, complaints.String())
}

func (c Compiler) in(dir string) probe.Compiler {
	return func(args ...string) error { return c.Run(dir, args...) }
}

// identity returns strings that change when the compiler does, even one behind a wrapper such as ccache.
func (c Compiler) identity() []string {
	parts := slices.Clone(c)
	for _, word := range c {
		if strings.HasPrefix(word, "-") {
			continue
		}
		if path, err := exec.LookPath(word); err == nil {
			parts = append(parts, fileIdentity(path))
		}
	}
	return parts
}

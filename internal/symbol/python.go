package symbol

import (
	"path/filepath"
	"slices"
	"strings"
)

// PythonImport stands for library code that runs while a module is imported.
const PythonImport = "<import>"

// PythonOrigin says whose a Python function is. Of two frames, the one with the higher origin says more to the user.
type PythonOrigin uint8

// The origins.
const (
	PythonWaiting  PythonOrigin = iota // the standard library's ways to start threads and to wait
	PythonStandard                     // the rest of it, and code that tools generate
	PythonPackage                      // an installed package
	PythonUser
)

var (
	packageRoot  = lazily(`^.*/(site|dist)-packages/`)
	standardRoot = lazily(`^.*/lib(64)?/python3(\.\d+t?|\d+t?\.zip)/`)
	// typedCode matches what Python calls code that the user gave it with -c, on its input or at a prompt.
	typedCode      = lazily(`^<(string|stdin|console|i?python-input-.*|stdin-\d+)>$`)
	waitingModules = []string{"threading.py", "queue.py", "selectors.py", "multiprocessing/connection.py", "multiprocessing/synchronize.py"}
)

// PythonModule returns the name of the module in a source file, and whose it is. A library's is its path within the
// library directory, such as "json/decoder.py". The user's is the file's name.
func PythonModule(file string) (string, PythonOrigin) {
	if root := packageRoot().FindString(file); root != "" {
		return file[len(root):], PythonPackage
	}
	root := standardRoot().FindString(file)
	frozen, isFrozen := strings.CutPrefix(file, "<frozen ")
	switch module := file[len(root):]; {
	case isFrozen:
		return strings.ReplaceAll(strings.TrimSuffix(frozen, ">"), ".", "/") + ".py", PythonStandard
	case root != "" && slices.Contains(waitingModules, module):
		return module, PythonWaiting
	case root != "":
		return module, PythonStandard
	case strings.HasPrefix(file, "<") && !typedCode().MatchString(file):
		return file, PythonStandard // A library made it from text, as NumPy does its "<__array_function__ internals>".
	case filepath.Base(file) == "__init__.py", filepath.Base(file) == "__main__.py":
		return filepath.Join(filepath.Base(filepath.Dir(file)), filepath.Base(file)), PythonUser
	}
	return filepath.Base(file), PythonUser
}

// PythonOriginOf judges a function by its name and file alone.
func PythonOriginOf(function, file string) PythonOrigin {
	// An installed command is a stub in bin/ that calls its package, and multiprocessing starts workers with python -c.
	launcher := function == "<module>" && (file == "<string>" || filepath.Base(filepath.Dir(file)) == "bin" && filepath.Ext(file) == "")
	// dataclasses and namedtuple make methods from text.
	generated := file == "<string>" && (strings.HasSuffix(function, "__") || function == "<lambda>")
	switch _, origin := PythonModule(file); {
	case function == PythonImport:
		return PythonUser
	case launcher || generated:
		return PythonStandard
	default:
		return origin
	}
}

// LibraryName shortens a module to what people call its library: "libz" for "libz.so.1", "json" for "json/decoder.py".
func LibraryName(module string) string {
	if end := strings.IndexAny(module, "./"); end > 0 {
		return module[:end]
	}
	return module
}

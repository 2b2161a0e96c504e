package probebuild

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"holdup/include/extrae"
)

const standIn = "seqtrace"

// otherExtraeLibraries are the names that build files ask for. Each leads to the one stand-in.
var otherExtraeLibraries = strings.Fields(`pttrace omptrace mpitrace mpitracef mpitracecf
	ompitrace ompitracef ompitracecf ptmpitrace ptmpitracef ptmpitracecf`)

// ExtraeFlags returns the flags that compile and link a program against Extrae's API, in any place of
// the command. They name a directory in the cache that is laid out like an installation of Extrae.
func ExtraeFlags() ([]string, error) {
	home, err := extraeHome()
	if err != nil {
		return nil, fmt.Errorf("cannot build the stand-in for Extrae: %w", err)
	}
	if strings.Contains(home, ",") {
		return nil, fmt.Errorf("a linker cannot be given %s, which has a comma: set XDG_CACHE_HOME to a path without one", home)
	}
	lib := filepath.Join(home, "lib")
	return []string{
		"-I" + filepath.Join(home, "include"), "-L" + lib,
		"-Wl,-rpath," + lib + ",--push-state,--no-as-needed,-l" + standIn + ",--pop-state",
	}, nil
}

func extraeHome() (string, error) {
	const finished, name = "finished", "extrae"
	compiler, err := FindCompiler()
	if err != nil {
		return "", err
	}
	fortran, _ := lookUp("gfortran", nil) // without it, the module's source must do
	key := slices.Concat(compiler.identity(), fortran.identity(), otherExtraeLibraries)
	_ = fs.WalkDir(extrae.Files, ".", func(path string, _ fs.DirEntry, _ error) error {
		content, _ := extrae.Files.ReadFile(path) // a directory has none
		key = append(key, path, string(content))
		return nil
	})
	mark, err := ensure(name+"-"+hashKey(key...), finished, func(dir string) error {
		built, home := filepath.Join(dir, name), filepath.Join(filepath.Dir(dir), name)
		if err := buildExtrae(compiler, fortran, built, home); err != nil {
			return err
		}
		// One that is there already was moved in whole, by a build that raced this one or was killed.
		if err := os.Rename(built, home); err != nil && !errors.Is(err, fs.ErrExist) {
			return unwritableError{err}
		}
		return os.WriteFile(filepath.Join(dir, finished), []byte("\n"), 0o600)
	})
	return filepath.Join(filepath.Dir(mark), name), err
}

// buildExtrae fills dir, which will be moved to home.
func buildExtrae(compiler, fortran Compiler, dir, home string) error {
	if err := os.CopyFS(dir, extrae.Files); err != nil {
		return unwritableError{err}
	}
	lib, shared := filepath.Join(dir, "lib"), "lib"+standIn+".so"
	if err := compiler.Run(lib, "-std=gnu11", "-O1", "-fPIC", "-I../include", "-c", "standin.c"); err != nil {
		return err
	}
	if err := compiler.Run(lib, "-shared", "-Wl,-soname,"+shared, "-o", shared, "standin.o"); err != nil {
		return err
	}
	// A script instead of an archive, so that a static link takes the object wherever the flag stands.
	script := fmt.Appendf(nil, "INPUT(\"%s\")\n", filepath.Join(home, "lib", "standin.o"))
	err := os.WriteFile(filepath.Join(lib, "lib"+standIn+".a"), script, 0o600)
	for _, other := range otherExtraeLibraries {
		for _, suffix := range []string{".so", ".a"} {
			err = errors.Join(err, os.Symlink("lib"+standIn+suffix, filepath.Join(lib, "lib"+other+suffix)))
		}
	}
	if err != nil {
		return unwritableError{err}
	}
	if fortran[0] == "" {
		return nil
	}
	return fortran.Run(filepath.Join(dir, "include"), "-fsyntax-only", "extrae_module.f90")
}

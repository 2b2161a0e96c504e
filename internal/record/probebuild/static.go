package probebuild

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"holdup/probe"
)

const (
	staticObject = "holdup.o"
	// nvtxTool is how NVTX finds a tool that is linked in.
	nvtxTool = "InitializeInjectionNvtx2_fnptr"
)

// buildStatic makes staticObject in dir. Its only global symbols are nvtxTool and the stubs that --wrap leads to,
// so that nothing clashes with the program's.
func buildStatic(compiler Compiler, dir string, notices io.Writer) error {
	const wrappers, list = "wrappers.o", "hooks.list"
	if _, err := exec.LookPath("objcopy"); err != nil {
		return errors.New("objcopy is not in PATH: install it, as with `apt install binutils`")
	}
	if err := os.CopyFS(dir, probe.Source); err != nil {
		return unwritableError{err}
	}
	_, _ = fmt.Fprintf(notices, "holdup: building the probe for linking with %s (first use only)\n", compiler)
	if err := probe.BuildStatic(compiler.in(dir), wrappers); err != nil {
		return err
	}
	h, err := readHooks(filepath.Join(dir, wrappers))
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, list), []byte(h.list()), 0o600); err != nil {
		return unwritableError{err}
	}
	if err := objcopy(dir, append(dropVersions(h), wrappers)); err != nil {
		return err
	}
	if err := compiler.Run(dir, probe.HookArgs(staticObject, wrappers, list)...); err != nil {
		return err
	}
	return objcopy(dir, append(callDirectly(h), "--wildcard", "--keep-global-symbol="+wrapPrefix+"*",
		"--keep-global-symbol="+nvtxTool, staticObject))
}

// dropVersions returns the objcopy arguments that strip the symbol version from each wrapper's name.
func dropVersions(h hooks) (args []string) {
	for name, symbol := range h.wrappers {
		if symbol != name {
			args = append(args, "--redefine-sym="+symbol+"="+name)
		}
	}
	return args
}

// callDirectly returns the objcopy arguments that rename the references which no --wrap will resolve.
func callDirectly(h hooks) (args []string) {
	for _, name := range h.called {
		args = append(args, "--redefine-sym="+realPrefix+name+"="+name)
	}
	return args
}

func objcopy(dir string, args []string) error {
	command := exec.Command("objcopy", args...)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("objcopy failed (%w): put the one of GNU binutils first in PATH\n    %s", err, output)
	}
	return nil
}

package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

//go:embed programs/*.c programs/*.sh
var programs embed.FS

// rig is a scratch directory in which workloads are built and run.
type rig struct {
	options
	dir string
}

func newRig(ctx context.Context, o options) (*rig, error) {
	dir, err := os.MkdirTemp("", "holdup-bench-")
	if err != nil {
		return nil, err
	}
	r := &rig{o, dir}
	if err := errors.Join(os.CopyFS(dir, programs), r.provideHoldup(ctx)); err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

func (r *rig) close() { _ = os.RemoveAll(r.dir) }

func (r *rig) path(name string) string { return filepath.Join(r.dir, name) }

// provideHoldup leaves r.holdup an absolute path, since commands run in the rig's directory.
func (r *rig) provideHoldup(ctx context.Context) error {
	if r.holdup != "" {
		path, err := exec.LookPath(r.holdup)
		if err == nil {
			r.holdup, err = filepath.Abs(path)
		}
		return err
	}
	r.holdup = r.path("holdup")
	build := exec.CommandContext(ctx, "go", "build", "-o", r.holdup, "holdup/cmd/holdup")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build holdup: %w: run in its checkout, or give -holdup\n%s", err, output)
	}
	return nil
}

// compile is a set-up that builds programs/NAME.c into ./NAME.
func compile(name string, flags ...string) func(context.Context, *rig) error {
	return compileWith("cc", name, flags...)
}

func compileWith(compiler, name string, flags ...string) func(context.Context, *rig) error {
	return func(ctx context.Context, r *rig) error {
		command := append([]string{compiler, "-O2", "-pthread", "-o", name, "programs/" + name + ".c"}, flags...)
		_, err := r.execute(ctx, command, nil)
		return err
	}
}

// Package demo builds and records the example program.
package demo

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"

	"holdup/examples"
	"holdup/internal/record"
	"holdup/internal/record/probebuild"
	"holdup/internal/record/tracedir"
)

const (
	program = "tiles"
	// Source is the name of the example's source in its trace directory.
	Source = program + ".c"
	// maxThreads keeps the demo modest on a shared machine.
	maxThreads = 16
)

// Record traces the example into a new directory in the current one, and leaves its source there.
func Record(notices io.Writer) (trace record.Trace, err error) {
	compiler, err := probebuild.FindCompiler()
	if err != nil {
		return trace, fmt.Errorf("cannot build the example: %w", err)
	}
	output, err := tracedir.Create(program)
	if err != nil {
		return trace, err
	}
	defer func() { _ = os.Remove(output) }() // succeeds only if nothing was recorded
	scratch, err := probebuild.Scratch()
	if err != nil {
		return trace, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if err := build(compiler, scratch, output); err != nil {
		return trace, fmt.Errorf("cannot build the example: %w", err)
	}
	threads := min(max(runtime.GOMAXPROCS(0), 2), maxThreads)
	trace, err = record.Record(record.Options{
		Command: []string{program, strconv.Itoa(threads)}, Executable: filepath.Join(scratch, program),
		Output: output, Notices: notices,
	})
	if err != nil {
		return trace, err
	}
	return trace, writeSource(output)
}

// build compiles in scratch, with line numbers that point to where the source will be kept.
func build(compiler probebuild.Compiler, scratch, kept string) error {
	kept, err := filepath.Abs(kept)
	if err != nil {
		return err
	}
	if err := writeSource(scratch); err != nil {
		return err
	}
	return compiler.Run(scratch, "-std=gnu11", "-O2", "-g", "-pthread", "-fdebug-prefix-map="+scratch+"="+kept, Source, "-o", program)
}

func writeSource(dir string) error {
	return os.WriteFile(filepath.Join(dir, Source), examples.Tiles, 0o600)
}

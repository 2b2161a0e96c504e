// Package pack turns raw streams into packed ones, which are compressed and hold the names of their addresses.
package pack

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"golang.org/x/sync/errgroup"

	"holdup/internal/format"
	"holdup/internal/interrupt"
	"holdup/internal/progress"
	"holdup/internal/record/tracedir"
	"holdup/internal/symbol"
)

// A Packer replaces raw streams by packed ones.
type Packer struct {
	// Dir takes the packed streams.
	Dir      string
	Resolver *symbol.Resolver
	// Inspect, if set, is called with each stream before it is packed.
	Inspect func(*format.Stream)
}

// PackAll packs the streams in parallel, with a progress bar on notices. It returns the error of each stream that
// stays raw, by its path.
func (p Packer) PackAll(ctx context.Context, paths []string, notices io.Writer) map[string]error {
	sizes, errs := make([]int64, len(paths)), make([]error, len(paths))
	var total int64
	for i, path := range paths {
		sizes[i] = diskUsage(path)
		total += sizes[i]
	}
	bar := progress.New(notices, "holdup: finishing the trace", total)
	defer bar.Done()
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		group.Go(func() error {
			counted := &progressWriter{ctx: ctx, bar: bar, left: sizes[i]}
			errs[i] = p.pack(path, counted)
			bar.Add(counted.left)
			return nil // one failure must not stop the others
		})
	}
	_ = group.Wait()
	failures := map[string]error{}
	for i, err := range errs {
		if err != nil {
			failures[paths[i]] = err
		}
	}
	return failures
}

func (p Packer) pack(path string, counted *progressWriter) error {
	if err := counted.ctx.Err(); err != nil {
		return err
	}
	stream, err := format.OpenStream(path)
	if err != nil {
		return err
	}
	defer stream.Close()
	// Naming may wait for a large library's tables, or for a debuginfod server.
	names, err := interrupt.Run(counted.ctx, func() ([]*format.Event, error) {
		if p.Inspect != nil {
			p.Inspect(stream)
		}
		return symbol.Names(stream, p.Resolver), nil
	})
	if err != nil {
		return err
	}
	stream.StopWith(counted.ctx)
	err = format.WriteWhole(tracedir.PackedPath(path, p.Dir), func(out io.Writer) error {
		if err := stream.Pack(io.MultiWriter(counted, out), names); err != nil {
			return err
		}
		if len(stream.Damage) > 0 {
			// A packed copy would hide both the raw stream and its damage.
			return errors.New(stream.Damage[0])
		}
		return nil
	})
	if err == nil {
		_ = os.Remove(path)
		_ = os.Remove(format.KeptPath(path))
		_ = os.Remove(filepath.Join(p.Dir, filepath.Base(path))) // the copy of a spooled stream
	}
	return err
}

// diskUsage returns the bytes that a file occupies. That measures the work in a raw stream better than its size,
// most of which may be a hole.
func diskUsage(path string) int64 {
	var stat syscall.Stat_t
	_ = syscall.Stat(path, &stat) // packing reports the error
	return stat.Blocks * 512
}

// progressWriter advances the bar as a stream is packed, and fails once the context has ended.
type progressWriter struct {
	ctx context.Context
	bar *progress.Bar
	// left is how much of the raw stream the bar does not count yet.
	left int64
}

func (w *progressWriter) Write(packed []byte) (int, error) {
	const usualRatio = 2
	step := min(usualRatio*int64(len(packed)), w.left)
	w.left -= step
	w.bar.Add(step)
	return len(packed), w.ctx.Err()
}

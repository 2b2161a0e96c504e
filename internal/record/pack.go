package record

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
	"holdup/internal/symbol"
)

// A packer replaces raw streams by packed ones, which hold their own names.
type packer struct {
	// dir takes the packed streams.
	dir      string
	resolver *symbol.Resolver
	// inspect, if set, is shown each stream before it is packed.
	inspect func(*format.Stream)
}

// packAll returns why, by path, any stay raw.
func (p packer) packAll(ctx context.Context, paths []string, notices io.Writer) map[string]error {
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
			counted := &watchedWriter{ctx: ctx, bar: bar, left: sizes[i]}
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

func (p packer) pack(path string, watched *watchedWriter) error {
	if err := watched.ctx.Err(); err != nil {
		return err
	}
	stream, err := format.OpenStream(path)
	if err != nil {
		return err
	}
	defer stream.Close()
	// Naming may wait for a large library's tables, or for a debuginfod server.
	names, err := interrupt.Run(watched.ctx, func() ([]*format.Event, error) {
		if p.inspect != nil {
			p.inspect(stream)
		}
		return symbol.Names(stream, p.resolver), nil
	})
	if err != nil {
		return err
	}
	stream.StopWith(watched.ctx)
	err = format.WriteWhole(packedPath(path, p.dir), func(out io.Writer) error {
		if err := stream.Pack(io.MultiWriter(watched, out), names); err != nil {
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
		_ = os.Remove(filepath.Join(p.dir, filepath.Base(path))) // the copy of a spooled stream
	}
	return err
}

func packedPath(raw, dir string) string {
	return filepath.Join(dir, format.StreamName(raw)+format.PackedSuffix)
}

// diskUsage measures the work in a raw stream better than its size, most of which may be a hole.
func diskUsage(path string) int64 {
	var stat syscall.Stat_t
	_ = syscall.Stat(path, &stat) // packing reports the error
	return stat.Blocks * 512
}

// watchedWriter moves the bar as a stream is packed, and stops the packing when asked to.
type watchedWriter struct {
	ctx context.Context
	bar *progress.Bar
	// left is how much of the raw stream the bar does not count yet.
	left int64
}

func (w *watchedWriter) Write(packed []byte) (int, error) {
	const usualRatio = 2
	step := min(usualRatio*int64(len(packed)), w.left)
	w.left -= step
	w.bar.Add(step)
	return len(packed), w.ctx.Err()
}

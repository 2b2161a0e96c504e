package index

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"

	"holdup/internal/assemble"
	"holdup/internal/cache"
	"holdup/internal/codec"
	"holdup/internal/format"
	"holdup/internal/progress"
)

// A stored index is its store's blocks as they are, the catalog, and the size of the blocks.
const storedName = "index"

// Open returns the linked index of the trace in dir, and holds its streams until Close. It takes a stored index if
// there is one. Otherwise it shows a bar on out, which may be nil, and clears it before it returns.
func Open(dir string, out io.Writer) (*Index, error) {
	release := format.HoldTrace(dir)
	ix, err := Load(dir, cache.Existing(dir)), error(nil)
	if ix == nil {
		ix, err = New(dir, DefaultBudget, out)
	}
	if err != nil {
		release()
		return nil, err
	}
	ix.release = release
	return ix, nil
}

// New builds the index of the trace in dir, whose streams the caller holds.
func New(dir string, budget int64, out io.Writer) (*Index, error) {
	run, err := assemble.Open(dir)
	if err != nil {
		return nil, err
	}
	const passes = 2
	bar := progress.New(out, "indexing", passes*run.Trace.Size())
	defer bar.Done()
	return Build(run, nil, budget, bar)
}

// IsStored reports whether Load is likely to find an index.
func IsStored(c *cache.Cache) bool { return c.Has(storedName, "") }

// Load returns the index that the cache has of the trace in dir, or nil.
func Load(dir string, c *cache.Cache) *Index {
	file, size := c.Get(storedName, "")
	if file == nil {
		return nil
	}
	var blocks int64
	var stored catalog
	if binary.Read(io.NewSectionReader(file, size-8, 8), binary.LittleEndian, &blocks) != nil ||
		codec.ReadGraph(io.NewSectionReader(file, blocks, size-blocks), &stored) != nil {
		_ = file.Close()
		return nil
	}
	stored.trace.Move(dir)
	return stored.open(storeOn(&disk{file: file, size: blocks}, 0))
}

// Save puts a new index in a cache that was opened before the trace was read, and returns its size. It may run beside
// readers.
func (ix *Index) Save(ctx context.Context, c *cache.Cache) (int64, error) {
	if ix.IsLive() {
		return 0, errors.New("the trace is still being recorded")
	}
	return c.Put(ctx, storedName, "", func(out io.Writer) error {
		blocks, err := ix.store.copyTo(out)
		if err != nil {
			return err
		}
		return cmp.Or(codec.WriteGraph(out, ix.catalog()), binary.Write(out, binary.LittleEndian, blocks), ix.store.failure())
	})
}

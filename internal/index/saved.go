package index

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"io"

	"holdup/internal/cache"
	"holdup/internal/stage"
	"holdup/internal/store"
)

// A saved index is its store's bytes, then the pages of its journal, and last the count of those. Loading builds the index
// again, with each stage's results read from the journal. So nothing needs a stored form but those results.
const savedName = "index"

// journal is a stage.Exchange that computes all results here, and writes them down.
type journal struct {
	blob    *store.BlobWriter
	encoder *gob.Encoder
	err     error
}

func newJournal(s *store.Store) *journal {
	blob := s.NewBlob()
	return &journal{blob: blob, encoder: gob.NewEncoder(blob)}
}

func (j *journal) Run(ctx context.Context, tasks stage.Tasks) error {
	return stage.Run(ctx, tasks.Count, tasks.Compute, func(task int, result any) {
		j.err = cmp.Or(j.err, j.encoder.Encode(result))
		tasks.Take(task, result)
	})
}

// savedJournal is a stage.Exchange that computes nothing.
type savedJournal struct{ decoder *gob.Decoder }

func (j savedJournal) Run(ctx context.Context, tasks stage.Tasks) error {
	return tasks.Decode(ctx, j.decoder, 0, tasks.Count)
}

// IsSaved reports whether Load is likely to find an index.
func IsSaved(c *cache.Cache) bool { return c.Has(savedName, "") }

// Save puts an index that was built as Savable into a cache, and returns its size. The cache must have been opened before
// the trace was read. It may run beside analyses, but only once.
func (ix *Index) Save(ctx context.Context, c *cache.Cache) (int64, error) {
	if ix.IsLive() {
		return 0, errors.New("the trace is still being recorded")
	}
	return c.Put(ctx, savedName, "", func(out io.Writer) error {
		pages := ix.journal.blob.Finish()
		return cmp.Or(ix.journal.err, ix.Store.Copy(out, 0, ix.Store.Size()), binary.Write(out, binary.LittleEndian, append(pages, store.Page(len(pages)))))
	})
}

// Load returns the index that a cache has of the trace in dir, or nil.
func Load(ctx context.Context, dir string, c *cache.Cache) *Index {
	const word = 8
	file, size := c.Get(savedName, "")
	if file == nil {
		return nil
	}
	closeFile := func() { _ = file.Close() }
	var count int64
	if binary.Read(io.NewSectionReader(file, size-word, word), binary.LittleEndian, &count) != nil || count < 0 || count >= size/word {
		closeFile()
		return nil
	}
	pages := make(store.Blob, count)
	if binary.Read(io.NewSectionReader(file, size-word*(count+1), size), binary.LittleEndian, pages) != nil {
		closeFile()
		return nil
	}
	s := store.NewBeside(DefaultBudget/8, 1, func(store.Number) io.ReaderAt { return file })
	ix, err := New(ctx, dir, Options{Store: s, Exchange: savedJournal{gob.NewDecoder(s.ReadBlob(pages))}})
	if err != nil {
		closeFile()
		return nil
	}
	ix.release = append(ix.release, closeFile)
	return ix
}

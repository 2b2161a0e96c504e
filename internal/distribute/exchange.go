package distribute

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"sort"
	"sync"

	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/record/launcher"
	"holdup/internal/stage"
	"holdup/internal/store"
)

// mostRanks is how many ranks take part in the stages, as each needs a store's number. It also bounds a stage's batches.
const mostRanks = 256

// numberOf returns a rank's number among those that take part. In a larger job they are evenly spread, so as to be on many nodes.
func numberOf(rank launcher.Rank) (number store.Number, takesPart bool) {
	stride := max(1, (rank.Size+mostRanks-1)/mostRanks)
	return store.Number(rank.Number / stride), rank.Number%stride == 0 && rank.Number/stride < mostRanks
}

// exchange implements stage.Exchange. It cuts each stage into batches of tasks. The rank that claims a batch publishes its
// results as a file, and every rank takes all results from those files, in order.
type exchange struct {
	// prefix begins the paths of all batches.
	prefix string
	number store.Number
	ranks  int
	store  *store.Store
	// parts has what the batches so far hold of each other rank's store.
	parts [mostRanks]storeParts
	files []*os.File
}

// batchHeader begins a batch's file. Then come the bytes that its tasks added to their rank's store, and last their results.
type batchHeader struct {
	Store    store.Number
	From, To int64
}

// batch is the tasks from first up to end.
type batch struct {
	path       string
	first, end int
}

func newExchange(prefix string, rank launcher.Rank) *exchange {
	e := &exchange{prefix: prefix, ranks: min(cmp.Or(rank.Size, mostRanks), mostRanks)}
	e.number, _ = numberOf(rank)
	e.store = store.NewBeside(index.DefaultBudget, e.number, func(number store.Number) io.ReaderAt { return &e.parts[number] })
	return e
}

func (e *exchange) close() {
	for _, file := range e.files {
		_ = file.Close()
	}
}

// Run implements stage.Exchange.
func (e *exchange) Run(ctx context.Context, tasks stage.Tasks) error {
	const batchesPerRank = 4 // so that a slow rank does not hold up the others for long
	batches := make([]batch, min(tasks.Count, batchesPerRank*e.ranks, mostRanks))
	for i := range batches {
		batches[i] = batch{fmt.Sprintf("%s-%s-%d", e.prefix, tasks.Name, i), i * tasks.Count / len(batches), (i + 1) * tasks.Count / len(batches)}
	}
	// Each rank begins at a place of its own.
	start := int(e.number) * len(batches) / e.ranks
	for i := range batches {
		if e.attempt(ctx, &tasks, batches[(start+i)%len(batches)]) != nil {
			break
		}
	}
	for _, b := range batches {
		if err := e.take(ctx, &tasks, b); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (b batch) claimPath() string { return b.path + ".claim" }

// attempt computes and publishes a batch, unless another rank has claimed or published it.
func (e *exchange) attempt(ctx context.Context, tasks *stage.Tasks, b batch) error {
	release, err := claim(b.claimPath())
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer release()
	if _, err := os.Lstat(b.path); err == nil {
		return nil
	}
	header := batchHeader{Store: e.number, From: e.store.Size()}
	var results bytes.Buffer
	var failure error
	encoder := gob.NewEncoder(&results)
	err = stage.Run(ctx, b.end-b.first, func(i int) any { return tasks.Compute(b.first + i) }, func(_ int, result any) {
		failure = cmp.Or(failure, encoder.Encode(result))
	})
	if err = cmp.Or(err, failure, e.store.Err()); err != nil {
		return err
	}
	header.To = e.store.Size()
	return format.WriteWhole(b.path, func(out io.Writer) error {
		err := cmp.Or(binary.Write(out, binary.LittleEndian, header), e.store.Copy(out, header.From, header.To))
		if err == nil {
			_, err = results.WriteTo(out)
		}
		return err
	})
}

// take waits for a batch as long as a living rank works on it, and then takes its results. Rank 0 computes a batch for
// itself alone if it cannot be published, as on a full disk.
func (e *exchange) take(ctx context.Context, tasks *stage.Tasks, b batch) error {
	for claimant := (&pulse{}); ctx.Err() == nil; {
		file, _, err := format.OpenRegular(b.path)
		switch {
		case err == nil:
			e.files = append(e.files, file)
			return e.read(ctx, tasks, b, file)
		case !errors.Is(err, fs.ErrNotExist):
		case claimant.isClaimed(b.claimPath()):
			sleep(ctx)
			continue
		default:
			if err = e.attempt(ctx, tasks, b); err == nil {
				claimant = &pulse{}
				continue
			}
		}
		if e.number != 0 {
			return err
		}
		return stage.Run(ctx, b.end-b.first, func(i int) any { return tasks.Compute(b.first + i) }, func(i int, result any) { tasks.Take(b.first+i, result) })
	}
	return ctx.Err()
}

func (e *exchange) read(ctx context.Context, tasks *stage.Tasks, b batch, file *os.File) error {
	var header batchHeader
	err := binary.Read(file, binary.LittleEndian, &header)
	if err == nil {
		skipped, size := int64(binary.Size(header)), header.To-header.From
		e.parts[header.Store].add(header.From, io.NewSectionReader(file, skipped, size))
		err = tasks.Decode(ctx, gob.NewDecoder(io.NewSectionReader(file, skipped+size, math.MaxInt64)), b.first, b.end)
	}
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("cannot read another rank's part of the report: %w; run `holdup report` again, or without the launcher", err)
	}
	return err
}

// storeParts implements io.ReaderAt for the parts of another rank's store that have been published. No page lies in two.
type storeParts struct {
	mutex sync.RWMutex
	// parts are in the order of their offsets.
	parts []storePart
}

type storePart struct {
	offset int64
	bytes  *io.SectionReader
}

// after returns the place of the first part that begins after an offset.
func (s *storeParts) after(offset int64) int {
	return sort.Search(len(s.parts), func(i int) bool { return s.parts[i].offset > offset })
}

func (s *storeParts) add(offset int64, bytes *io.SectionReader) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if bytes.Size() > 0 {
		s.parts = slices.Insert(s.parts, s.after(offset), storePart{offset, bytes})
	}
}

func (s *storeParts) ReadAt(into []byte, offset int64) (int, error) {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	at := s.after(offset) - 1
	if at < 0 {
		return 0, io.ErrUnexpectedEOF
	}
	return s.parts[at].bytes.ReadAt(into, offset-s.parts[at].offset)
}

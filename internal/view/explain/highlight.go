package explain

import (
	"iter"
	"math"

	"holdup/internal/analysis/blame"
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/store"
	"holdup/internal/view/tiles/pyramid"
)

const (
	// storeBudget is what a highlight or the path keeps in memory.
	storeBudget = 16 << 20
	// coarseLevels is how many levels below the top one are kept ready for processes. Such a tile spans so much of
	// every thread that it would read most of the store.
	coarseLevels = 3
)

// The two layers of a highlight.
const (
	waits = iota
	causes
	layers
)

// highlight is where one subject's waits and causes lie.
type highlight struct {
	subject subject
	store   *store.Store
	// covers are by thread, and nil where there is nothing.
	covers [][layers]*store.Cover
	// processes lists each one's threads.
	processes [][]model.ThreadID
	// coarse has each process's shares over the whole run, in the columns of coarseLevel.
	coarse      [][layers][]byte
	coarseLevel int
	overview    Overview
}

func newHighlight(ix *index.Index, of subject, occurrences iter.Seq[blame.Occurrence]) *highlight {
	h := &highlight{subject: of, store: store.New(storeBudget), covers: make([][layers]*store.Cover, len(ix.Threads))}
	for occurrence := range occurrences {
		cover := &h.covers[occurrence.Thread][waits]
		if occurrence.Cause {
			cover = &h.covers[occurrence.Thread][causes]
		}
		if *cover == nil {
			*cover = store.NewCover(h.store)
		}
		(*cover).Add(occurrence.Interval, float64(occurrence.Share))
	}
	for _, p := range ix.Processes {
		var threads []model.ThreadID
		for _, thread := range p.Threads {
			threads = append(threads, thread.ID)
		}
		h.processes = append(h.processes, threads)
	}
	h.summarize(ix.Length)
	return h
}

func (h *highlight) summarize(length model.Nanos) {
	h.coarseLevel = max(0, pyramid.Top(length).Level-coarseLevels)
	width := int(length>>h.coarseLevel) + 1
	h.overview = Overview{Level: h.coarseLevel, Waiting: make([]float32, width), Causing: make([]float32, width)}
	sums := [layers][]float32{h.overview.Waiting, h.overview.Causing}
	var most float64
	h.coarse = make([][layers][]byte, len(h.processes))
	for p, threads := range h.processes {
		for _, thread := range threads {
			for layer, cover := range h.covers[thread] {
				if cover == nil {
					continue
				}
				reader := cover.Read()
				shares := sharesOf(reader, 0, h.coarseLevel, width)
				h.coarse[p][layer] = raise(h.coarse[p][layer], shares)
				for column, share := range shares {
					sums[layer][column] += share
				}
				if seconds := reader.Until(model.Always.End) / float64(model.Second); layer == waits {
					h.overview.Wait += seconds
				} else if seconds > most {
					most, h.overview.Culprit = seconds, &thread
				}
			}
		}
	}
}

// sharesOf returns a cover's mean in each of some columns.
func sharesOf(cover *store.CoverReader, begin model.Nanos, level, width int) []float32 {
	shares := make([]float32, width)
	for part, weight := range cover.Parts(model.Interval{Begin: begin, End: begin + model.Nanos(width)<<level}, width) {
		weight = math.Ldexp(weight, -level)
		for from, to := part.Begin-begin, part.End-begin; from < to; {
			column := from >> level
			end := min(to, (column+1)<<level)
			shares[column] += float32(weight * float64(end-from))
			from = end
		}
	}
	return shares
}

// raise lifts 255ths to some shares. It rounds up, so that nothing vanishes in a wide column.
func raise(values []byte, shares []float32) []byte {
	if values == nil {
		values = make([]byte, len(shares))
	}
	for i, share := range shares {
		if share > 0 {
			values[i] = max(values[i], byte(min(1, share)*254+1.5))
		}
	}
	return values
}

// of returns the most that any of some threads has of a layer in each column, or nil if they have nothing.
func (h *highlight) of(threads []model.ThreadID, layer int, t pyramid.Tile) (values []byte) {
	within := t.Interval()
	for _, thread := range threads {
		if cover := h.covers[thread][layer]; cover != nil {
			if reader := cover.Read(); reader.Until(within.End) > reader.Until(within.Begin) {
				values = raise(values, sharesOf(reader, within.Begin, t.Level, pyramid.Columns))
			}
		}
	}
	return values
}

func (h *highlight) ofProcess(p, layer int, t pyramid.Tile) []byte {
	if t.Level < h.coarseLevel {
		return h.of(h.processes[p], layer, t)
	}
	coarse, shift := h.coarse[p][layer], t.Level-h.coarseLevel
	if coarse == nil {
		return nil
	}
	values := make([]byte, pyramid.Columns)
	for column := range values {
		first, sum := (int(t.Index)*pyramid.Columns+column)<<shift, 0
		for _, value := range coarse[min(first, len(coarse)):min(first+1<<shift, len(coarse))] {
			sum += int(value)
		}
		values[column] = byte((sum + 1<<shift - 1) >> shift)
	}
	return values
}

package resources

import (
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/index"
	"holdup/internal/model"
)

// Level is the size of a heap at some time.
type Level struct {
	Time  model.Nanos
	Bytes uint64
}

// Heap is one process's. Each event carries the whole heap's size, so threads need not be merged by time.
type Heap struct {
	Process *model.Process
	// Step is the distance between samples, in bytes.
	Step       uint64
	Peak, Last Level
	// Curve has the highest level in each of equal slices of the process's life, with the slice's beginning.
	Curve []Level
	// AtPeak has the live bytes by the stack that allocated them. They add up to Peak, unless events are missing.
	AtPeak map[model.StackID]int64
	// Allocated and Allocations are estimates.
	Allocated   uint64
	Allocations float64
	// InAllocator is the sampled CPU seconds, by stack.
	InAllocator map[model.StackID]float64

	// The peak is this event of this thread's, or else nil. Events inside one call share their time.
	peakThread *model.Thread
	peakEvent  int
}

// Heaps returns those of the processes that sampled theirs, with curves of so many points.
func Heaps(ix *index.Index, within model.Interval, points int) (heaps []*Heap) {
	for _, p := range ix.Processes {
		if watched := watching(p); watched.HeapStep != 0 && p.End >= within.Begin && p.Begin <= within.End {
			h := &Heap{Process: p, Step: watched.HeapStep}
			h.follow(ix, newCurve(p.Within(within), points, watched.Heap), within)
			h.explainPeak(ix, within)
			h.timeAllocator(ix, within)
			heaps = append(heaps, h)
		}
	}
	return heaps
}

// change is an allocation, or with a negative weight a free.
type change struct {
	stack      model.StackID
	weight     int64
	size, heap uint64
}

func changeOf(note *model.Note) change {
	if note.Kind == format.KindFree {
		e := note.Event().Free()
		return change{model.StackID(e.Stack), -int64(e.Weight), 0, e.Heap}
	}
	e := note.Event().Allocate()
	return change{model.StackID(e.Stack), int64(e.Weight), e.Size, e.Heap}
}

func (h *Heap) follow(ix *index.Index, c *curve, within model.Interval) {
	for _, thread := range h.Process.Threads {
		event := 0
		for note := range notes(ix, thread, format.KindAllocate, format.KindFree) {
			if event++; note.Time > within.End {
				break
			}
			changed := changeOf(note)
			level := Level{note.Time, changed.heap}
			if c.add(level); note.Time < within.Begin {
				continue
			}
			if changed.size > 0 {
				h.Allocated += uint64(changed.weight)
				h.Allocations += float64(changed.weight) / float64(changed.size)
			}
			if level.Bytes > h.Peak.Bytes || level.Bytes == h.Peak.Bytes && level.Time < h.Peak.Time {
				h.Peak, h.peakThread, h.peakEvent = level, thread, event
			}
		}
	}
	if c.before.Bytes >= h.Peak.Bytes {
		h.Peak, h.peakThread = Level{c.life.Begin, c.before.Bytes}, nil
	}
	h.Curve, h.Last = c.levels()
}

func (h *Heap) explainPeak(ix *index.Index, within model.Interval) {
	h.AtPeak = map[model.StackID]int64{}
	for _, thread := range h.Process.Threads {
		event := 0
		for note := range notes(ix, thread, format.KindAllocate, format.KindFree) {
			event++
			if note.Time > h.Peak.Time || thread == h.peakThread && event > h.peakEvent || h.peakThread == nil && note.Time >= within.Begin {
				break
			}
			changed := changeOf(note)
			h.AtPeak[changed.stack] += changed.weight
		}
	}
	unexplained := int64(h.Peak.Bytes)
	for stack, bytes := range h.AtPeak {
		if bytes <= 0 || stack == model.UnknownStack {
			delete(h.AtPeak, stack)
		} else {
			unexplained -= bytes
		}
	}
	if unexplained > 0 {
		h.AtPeak[model.UnknownStack] = unexplained
	}
}

// timeAllocator goes by the wrapper's frame, as allocators' own functions often have no names.
func (h *Heap) timeAllocator(ix *index.Index, within model.Interval) {
	h.InAllocator = map[model.StackID]float64{}
	for _, thread := range h.Process.Threads {
		for sample := range ix.Timeline(thread).SamplesIn(within) {
			h.InAllocator[sample.Stack] += sample.CPU.Seconds()
		}
	}
	for stack := range h.InAllocator {
		if !inAllocator(ix.Stacks, stack) {
			delete(h.InAllocator, stack)
		}
	}
}

func inAllocator(stacks *model.Stacks, stack model.StackID) bool {
	for frame := range stacks.Frames(stack) {
		if frame.Module == spec.MemoryLibrary && frame.Function != "dlclose" {
			return true
		}
	}
	return false
}

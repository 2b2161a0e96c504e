package ingest

import "holdup/internal/model"

// Sink receives one thread's records, each type in time order. A record belongs to the caller, and lasts only for the
// call: a sink must copy it, and must not change it.
type Sink interface {
	AddSpan(*model.Span)
	AddSample(*model.Sample)
	AddRelease(*model.Release)
	// AddParallel gets the runs of parallel regions in the order of their ends.
	AddParallel(*model.Parallel)
	AddStep(*model.Step)
	AddNote(*model.Note)
	// AddOperation and AddPrerequisite are called after all else, just before Read returns.
	AddOperation(*model.Operation)
	AddPrerequisite(*model.Prerequisite)
	// RewriteStacks replaces the stack of each span, sample and release so far with what rewrite returns for that stack
	// and the record's time, which for a span is its Begin. It is called at most once, just before Read returns, for a
	// team member whose master was inside regions. Rewrite must not be called afterwards.
	RewriteStacks(rewrite func(model.StackID, model.Nanos) model.StackID)
}

// Discard is a Sink that drops all records.
type Discard struct{}

// AddSpan does nothing.
func (Discard) AddSpan(*model.Span) {}

// AddSample does nothing.
func (Discard) AddSample(*model.Sample) {}

// AddRelease does nothing.
func (Discard) AddRelease(*model.Release) {}

// AddParallel does nothing.
func (Discard) AddParallel(*model.Parallel) {}

// AddStep does nothing.
func (Discard) AddStep(*model.Step) {}

// AddNote does nothing.
func (Discard) AddNote(*model.Note) {}

// AddOperation does nothing.
func (Discard) AddOperation(*model.Operation) {}

// AddPrerequisite does nothing.
func (Discard) AddPrerequisite(*model.Prerequisite) {}

// RewriteStacks does nothing.
func (Discard) RewriteStacks(func(model.StackID, model.Nanos) model.StackID) {}

func discardAll(int) Sink { return Discard{} }

package index

import (
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
)

// longestSum bounds the time over which calls are added up, and so how far any of them is moved.
const longestSum = 50 * model.Microsecond

// summingSink is a sink for ranks whose peers are not in the trace. Nobody can be found late then, so it keeps only how
// long the calls to other ranks took: it drops their transfers, and adds up neighbouring calls into one span. That spares
// a fold of dense messages nearly all of its records.
type summingSink struct {
	*sink
	// sum begins with the first of the calls that have not been passed on, and is as long as all of them together.
	sum     model.Span
	summing bool
}

func (s *summingSink) AddStep(*model.Step) {}

func (s *summingSink) AddSpan(span *model.Span) {
	isCall := span.Kind.Rule() == spec.Message && span.Kind != format.WaitFinalize && span.Outcome == model.Done
	if isCall && s.summing && span.End-s.sum.Begin <= longestSum {
		s.sum.End += span.Length()
		return
	}
	s.flush()
	if !isCall {
		s.sink.AddSpan(span)
		return
	}
	s.sum = model.Span{Interval: span.Interval, Stack: span.Stack, Team: span.Team, Holding: span.Holding, Kind: format.WaitTransfer}
	s.summing = true
}

func (s *summingSink) RewriteStacks(scoped func(model.StackID, model.Nanos) model.StackID) {
	s.flush()
	s.sink.RewriteStacks(scoped)
}

func (s *summingSink) flush() {
	if s.summing {
		s.sink.AddSpan(&s.sum)
		s.summing = false
	}
}

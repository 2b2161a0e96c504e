package build

import (
	"holdup/internal/index"
	"holdup/internal/model"
	"holdup/internal/report"
)

// Namer names things as a report does, for answers that stand beside one.
type Namer struct{ b builder }

// NewNamer returns the namer for an index.
func NewNamer(ix *index.Index) *Namer { return &Namer{builder{ix: ix}} }

// Code returns the place that a stack is reported by.
func (s *Namer) Code(stack model.StackID) report.Code { return s.b.codeAt(stack) }

// Object is a global's name, or else where the object was first waited on.
func (s *Namer) Object(id model.ObjectID) string { return s.b.objectName(id) }

// Costs sums seconds by function, largest first.
func (s *Namer) Costs(seconds map[model.StackID]float64) []report.Cost { return s.b.costs(seconds) }

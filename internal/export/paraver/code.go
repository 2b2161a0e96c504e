package paraver

import (
	"fmt"
	"path/filepath"

	"holdup/internal/model"
)

// mostLevels is as deep as Extrae's numbers go.
const mostLevels = 100

// codeType is a pair of types, for a function and for a line in it.
type codeType struct{ function, line *eventType }

// place is the two values of a codeType. Its zero value ends a function.
type place struct{ function, line int64 }

const unresolved = 1

func newPlaces() *values { return newValues(2, "End", "Unresolved") }

func (c *catalogue) declareCode(function, line uint64, functionLabel, lineLabel string) *codeType {
	return &codeType{c.declare(function, functionLabel, newPlaces()), c.declare(line, lineLabel, newPlaces())}
}

func (t *codeType) placeOf(frame model.Frame) place {
	at := place{t.function.values.id(frame.Function), unresolved}
	if frame.Line != 0 {
		at.line = t.line.values.id(fmt.Sprintf("%s:%d [%s:%[2]d, %[4]s]", filepath.Base(frame.File), frame.Line, frame.File, frame.Module))
	}
	return at
}

func (r *records) code(t *codeType, at place) {
	r.event(t.function, at.function)
	r.event(t.line, at.line)
}

// levels is a codeType for each depth of a stack. They share their values.
type levels struct {
	function, line           uint64
	first                    int
	functionLabel, lineLabel string
	functions, lines         *values
	types                    []*codeType
}

func newLevels(function, line uint64, first int, functionLabel, lineLabel string) *levels {
	return &levels{function: function, line: line, first: first, functionLabel: functionLabel, lineLabel: lineLabel, functions: newPlaces(), lines: newPlaces()}
}

func (c *catalogue) level(l *levels, depth int) *codeType {
	if depth == len(l.types) {
		n := l.first + depth
		l.types = append(l.types, &codeType{
			c.declare(l.function+uint64(n), fmt.Sprintf(l.functionLabel, n), l.functions),
			c.declare(l.line+uint64(n), fmt.Sprintf(l.lineLabel, n), l.lines),
		})
	}
	return l.types[depth]
}

// stackPairs encodes a stack's frames, up to some number. A sample's start at the innermost frame, and callers at the
// innermost of the program's own.
func (w *writer) stackPairs(l *levels, stack model.StackID, most int) *pairs {
	encoded, depth := &pairs{}, 0
	skipping := l == w.callers && w.trace.Stacks.HasUserFrame(stack)
	for frame, isSystem := range w.trace.Stacks.Frames(stack) {
		skipping = skipping && isSystem
		if skipping || depth == mostLevels {
			continue
		}
		t := w.level(l, depth)
		if at := t.placeOf(frame); depth < most {
			encoded.add(t.function, at.function)
			encoded.add(t.line, at.line)
		}
		depth++
	}
	return encoded
}

package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"holdup/internal/model"
	"holdup/internal/symbol"
)

func nameOf(thread *model.Thread) ThreadName {
	return ThreadName{thread.Process.PID, thread.TID, thread.Number, thread.Name, rankOf(thread.Process)}
}

func rankOf(p *model.Process) *int {
	if p.World == nil {
		return nil
	}
	return &p.Rank
}

func optionalName(thread *model.Thread) *ThreadName {
	if thread == nil {
		return nil
	}
	return new(nameOf(thread))
}

func codeOf(frame model.Frame) Code {
	return Code{Function: frame.Function, File: frame.File, Line: frame.Line, Module: frame.Module}
}

// codeAt returns the place that a stack is reported by.
func (b *builder) codeAt(stack model.StackID) Code {
	code := codeOf(b.ix.Stacks.Site(stack))
	if symbol.Unnamed(code.Function) {
		for frame, system := range b.ix.Stacks.Frames(stack) {
			if !system && !symbol.Unnamed(frame.Function) {
				code.Caller = frame.Function
				break
			}
		}
	}
	return code
}

// Place is the file and line, or else the nearest named caller, or else the module.
func (c Code) Place() string {
	switch {
	case c.File != "" && c.Line > 0:
		return fmt.Sprintf("%s:%d", filepath.Base(c.File), c.Line)
	case c.Caller != "":
		return "under " + c.Caller
	case symbol.Unnamed(c.Function):
		return ""
	}
	return c.Module
}

func (c Code) String() string {
	if place := c.Place(); place != "" {
		return c.Function + ", " + place
	}
	return c.Function
}

// variableName gives the lock that a compiler makes for a named critical section that name.
func variableName(object model.Object) string {
	name := strings.TrimPrefix(object.Variable, ".gomp_critical_user_")
	if name == object.Variable {
		return name
	}
	name, _, _ = strings.Cut(name, ".var")
	return name
}

// objectName is a global's name, or else where the object was first waited on.
func (b *builder) objectName(id model.ObjectID) string {
	if id == 0 || b.ix.Objects[id].Group != nil {
		return ""
	}
	if variable := variableName(b.ix.Objects[id]); variable != "" {
		return variable
	}
	return fmt.Sprintf("first contended in %v", b.codeAt(b.ix.FirstWait[id]))
}

package causes

import (
	"slices"

	"holdup/internal/model"
	"holdup/internal/symbol"
)

// Step is one level of the tree: a program, one command of that program, or a function.
type Step struct {
	// Program is set for a program and for a command, and Command only for a command.
	Program  string
	Command  model.CommandID
	Function model.Function
}

// IsFunction reports whether the step is neither a program nor a command.
func (s Step) IsFunction() bool { return s.Program == "" }

// stepID is a step's place in Paths. The first stands for none.
type stepID int32

// Paths turns stacks into paths through the tree: the commands that led to a stack, and then its functions.
type Paths struct {
	trace *model.Trace
	steps []Step
	ids   map[Step]stepID
	// ofFrame has the step of each frame that has been met, and named says whether that has a real name.
	ofFrame map[model.FrameID]stepID
	named   []bool
	// opaque has the commands whose functions are left out.
	opaque map[model.CommandID]bool
	frames []model.FrameID
}

// NewPaths returns the paths of a trace. It serves one goroutine.
func NewPaths(trace *model.Trace) *Paths {
	return &Paths{trace: trace, steps: make([]Step, 1), named: make([]bool, 1), ids: map[Step]stepID{}, ofFrame: map[model.FrameID]stepID{}}
}

// Steps returns a stack's whole path, outermost first.
func (p *Paths) Steps(stack model.StackID) (steps []Step) {
	for _, id := range p.of(stack, false, nil) {
		steps = append(steps, p.steps[id])
	}
	return steps
}

func (p *Paths) intern(step Step) stepID {
	id, known := p.ids[step]
	if !known {
		id = stepID(len(p.steps))
		p.ids[step] = id
		p.steps = append(p.steps, step)
		name := step.Function.Name
		p.named = append(p.named, !symbol.Unnamed(name) && name != model.Generated)
	}
	return id
}

func (p *Paths) frame(frame model.FrameID) stepID {
	id, known := p.ofFrame[frame]
	if !known {
		f := p.trace.Stacks.Frame(frame)
		id = p.intern(Step{Function: model.Function{Name: f.Function, Module: f.Module}})
		p.ofFrame[frame] = id
	}
	return id
}

// of appends a stack's path to a list. With hideOpaque, the path of an opaque command ends at that command.
//
// Frames without names are left out if one besides main has a name, since any name says more than an address does.
func (p *Paths) of(stack model.StackID, hideOpaque bool, path []stepID) []stepID {
	command := p.trace.Stacks.Command(stack)
	for _, id := range p.trace.CommandChain(command) {
		program := p.trace.Commands[id].Program
		path = append(path, p.intern(Step{Program: program}))
		if p.trace.Commands[id].Line != "" {
			path = append(path, p.intern(Step{Program: program, Command: id}))
		}
	}
	if hideOpaque && p.opaque[command] {
		return path
	}
	p.frames = p.trace.Stacks.Callers(stack, p.frames[:0])
	hasName := slices.ContainsFunc(p.frames, func(frame model.FrameID) bool {
		id := p.frame(frame)
		return p.named[id] && p.steps[id].Function.Name != "main"
	})
	for _, frame := range p.frames {
		if id := p.frame(frame); p.named[id] || !hasName {
			path = append(path, id)
		}
	}
	return path
}

// findOpaque chooses the commands that are named as a whole. Those are compilers, and programs with one thread whose
// source is not at hand: their user can change what they are asked to do, but not their functions.
func (p *Paths) findOpaque(losses []Loss) {
	if len(p.trace.Commands) == 0 {
		return
	}
	balance := make([]float64, len(p.trace.Commands)) // the loss in code with source lines, less the rest
	for _, loss := range losses {
		if command := p.trace.Stacks.Command(loss.Stack); p.trace.Stacks.Site(loss.Stack).Line > 0 && p.trace.Stacks.HasUserFrame(loss.Stack) {
			balance[command] += loss.Lost
		} else {
			balance[command] -= loss.Lost
		}
	}
	p.opaque = map[model.CommandID]bool{}
	for id := 1; id < len(balance); id++ {
		command := &p.trace.Commands[id]
		p.opaque[model.CommandID(id)] = command.Compiler || !command.Parallel && balance[id] <= 0
	}
}

// showsFunctions reports whether a command is not opaque, and has started no other that could be.
func (p *Paths) showsFunctions(id model.CommandID) bool {
	return !p.opaque[id] && !slices.ContainsFunc(p.trace.Commands, func(c model.Command) bool { return c.Parent == id })
}

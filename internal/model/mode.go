package model

// Mode says what a sample's frames cannot: how the thread was running them. A stack's id carries it, as it does the
// scope. So a stack in a mode has the frames of the stack without one, and another id.
type Mode uint8

// The bits of a Mode.
const (
	InWrapper  Mode = 1 << iota // in the probe's wrapper of the call that the stack ends in
	InKernel                    // in a system call, a page fault or an interrupt
	Faulting                    // in a page fault
	Refaulting                  // in a page fault that did not raise the process's peak memory
	Scheduling                  // between two tasks, inside the wait that the stack ends in
	Atomic                      // at an atomic instruction
)

// Has reports whether any of some bits is set.
func (m Mode) Has(bits Mode) bool { return m&bits != 0 }

// Mode returns a stack's. Only a sample's stack can have one.
func (s *Stacks) Mode(stack StackID) Mode { return s.nodes[stack].mode }

// String says in words where a sample was, or is empty if its frames say all.
func (m Mode) String() string {
	switch {
	case m.Has(Refaulting):
		return "repeated page fault"
	case m.Has(Faulting):
		return "page fault"
	case m.Has(InKernel):
		return "kernel"
	case m.Has(Scheduling):
		return "between tasks"
	case m.Has(Atomic):
		return "atomic instruction"
	}
	return ""
}

// Bare returns the stack with the same frames, but no scope, command or mode.
func (s *Stacks) Bare(stack StackID) StackID {
	return s.nodeIDs[stackKey{frame: s.nodes[stack].frame, caller: s.nodes[stack].caller}]
}

// InMode returns the copy in a mode of a stack that has no scope, and adds it if it is new.
func (s *Stacks) InMode(stack StackID, mode Mode) StackID {
	node := s.nodes[stack]
	if node.mode == mode || stack == UnknownStack {
		return stack
	}
	node.mode, node.lastCopy = mode, UnknownStack
	copied, known := s.nodeIDs[node.stackKey]
	if !known {
		copied = StackID(len(s.nodes))
		s.nodes = append(s.nodes, node)
		s.nodeIDs[node.stackKey] = copied
	}
	return copied
}

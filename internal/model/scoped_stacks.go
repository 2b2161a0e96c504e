package model

import "math"

// A stack's scope travels in its id: a scoped stack is a copy of a plain one, with the same frames. So whatever
// is charged to a stack is also charged to regions, and analyses need not know of them.

type scopedKey struct {
	plain StackID
	scope ScopeID
}

// Scope returns the regions that a stack was taken in.
func (s *Stacks) Scope(stack StackID) ScopeID { return s.nodes[stack].scope }

// Plain returns the stack without its scope, for pooling what has the same frames.
func (s *Stacks) Plain(stack StackID) StackID {
	if node := &s.nodes[stack]; node.scope != 0 {
		return node.plain
	}
	return stack
}

// in returns a plain stack's copy in a scope, unless that would make more copies than the limit.
func (s *Stacks) in(plain StackID, scope ScopeID, limit int) (StackID, bool) {
	if last := s.nodes[plain].lastCopy; s.nodes[last].scope == scope {
		return last, true
	}
	key := scopedKey{plain, scope}
	stack, known := s.copies[key]
	if !known {
		if len(s.copies) >= limit {
			return plain, false
		}
		if s.copies == nil {
			s.copies = map[scopedKey]StackID{}
		}
		node := s.nodes[plain]
		node.scopedKey, stack = key, StackID(len(s.nodes))
		s.nodes, s.copies[key] = append(s.nodes, node), stack
	}
	s.nodes[plain].lastCopy = stack
	return stack, true
}

// mergeCopies completes a translation that has the plain stacks and the scopes.
func (s *Stacks) mergeCopies(other *Stacks, into *Translation) {
	for id := range other.nodes {
		if node := &other.nodes[id]; node.scope != 0 {
			into.stacks[id], _ = s.in(into.stacks[node.plain], into.scopes[node.scope], math.MaxInt)
		}
	}
}

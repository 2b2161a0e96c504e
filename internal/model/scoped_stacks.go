package model

// A stack's id also carries its scope: a scoped stack is a copy of a plain one, with the same frames and another id.
// So whatever is charged to a stack is also charged to regions, and analyses need not know of them.

type scopedKey struct {
	plain   StackID
	scope   ScopeID
	command CommandID
}

// Scope returns the regions that were open when a stack was taken.
func (s *Stacks) Scope(stack StackID) ScopeID { return s.nodes[stack].scope }

// Plain returns the stack without its scope and command. All stacks with the same frames have the same plain stack.
func (s *Stacks) Plain(stack StackID) StackID {
	if node := &s.nodes[stack]; node.scope != 0 || node.command != 0 {
		return node.plain
	}
	return stack
}

// InScope returns a plain stack's copy in a scope, and adds it if it is new. If that would make more copies than
// limit, it fails and returns the plain stack.
func (s *Stacks) InScope(plain StackID, scope ScopeID, limit int) (StackID, bool) {
	if last := s.nodes[plain].lastCopy; s.nodes[last].scope == scope {
		return last, true
	}
	key := scopedKey{plain: plain, scope: scope}
	stack, known := s.copies[key]
	if !known {
		if len(s.copies) >= limit {
			return plain, false
		}
		stack = s.addCopy(key)
	}
	s.nodes[plain].lastCopy = stack
	return stack, true
}

func (s *Stacks) addCopy(key scopedKey) StackID {
	if s.copies == nil {
		s.copies = map[scopedKey]StackID{}
	}
	node := s.nodes[key.plain]
	node.scopedKey = key
	stack := StackID(len(s.nodes))
	s.nodes = append(s.nodes, node)
	s.copies[key] = stack
	return stack
}

package ingest

import "holdup/internal/model"

// currentScope returns the scope of all regions that the thread has open.
func (t *Thread) currentScope() model.ScopeID {
	if !t.scopeKnown {
		t.findScope()
	}
	return t.scope
}

func (t *Thread) findScope() {
	r := t.reader
	scope := r.joinScopes(r.scopeOf(&t.Calls, model.AsCall), r.scopeOf(&t.Functions, model.AsFunction))
	// The annotation that opened last is joined last, so that it describes the scope.
	latest, start := -1, model.Nanos(-1)
	for i := range t.Tracks {
		if visits := t.Tracks[i].Visits; len(visits) > 0 {
			if opened := visits[len(visits)-1].Start.Time; opened > start || opened == start && latest != t.lastTrack {
				latest, start = i, opened
			}
		}
	}
	for i := range t.Tracks {
		if i != latest {
			scope = r.joinScopes(scope, r.scopeOf(&t.Tracks[i], model.AsAnnotation))
		}
	}
	if latest >= 0 {
		scope = r.joinScopes(scope, r.scopeOf(&t.Tracks[latest], model.AsAnnotation))
	}
	t.scope = scope
	t.scopeKnown = true
}

// scopeOf returns the scope of one region stack. Most visits never need a scope, so each gets its own on demand.
func (r *reader) scopeOf(stack *RegionStack, form model.Form) (scope model.ScopeID) {
	if len(stack.Visits) == 0 {
		return 0
	}
	visits := stack.Visits[:min(len(stack.Visits), maxScopeDepth)]
	known := len(visits)
	for known > 0 && visits[known-1].scope == 0 {
		known--
	}
	if known > 0 {
		scope = visits[known-1].scope
	}
	for i := known; i < len(visits); i++ {
		if visits[i].Outermost || scope == 0 {
			scope = r.internScope(model.Scope{Outer: scope, Region: visits[i].Region, Form: form})
		}
		visits[i].scope = scope
	}
	if innermost := stack.Visits[len(stack.Visits)-1].Region; r.tables.Scopes[scope].Region != innermost {
		return r.internScope(model.Scope{Outer: scope, Region: innermost, Form: form})
	}
	return scope
}

// joinScopes returns the scope with the regions of two. The second's region describes it, unless its form is lower.
func (r *reader) joinScopes(first, second model.ScopeID) model.ScopeID {
	if first == 0 || second == 0 {
		return first + second
	}
	scopes := r.tables.Scopes
	if scopes[first].Form > scopes[second].Form {
		first, second = second, first
	}
	return r.internScope(model.Scope{Outer: first, Inner: second, Region: scopes[second].Region, Form: scopes[second].Form})
}

// internScope returns a scope's id, or that of its outer scope if there is no room for more.
func (r *reader) internScope(scope model.Scope) model.ScopeID {
	last := &r.Usage.Regions[scope.Region].lastScope
	if r.tables.Scopes[*last] == scope {
		return *last
	}
	id, ok := r.tables.InternScope(scope, maxScopes)
	if !ok {
		r.Usage.ScopesCut = true
		return scope.Outer
	}
	*last = id
	return id
}

// stackHere maps the probe's id of a stack to the local one, in the thread's current scope.
func (t *Thread) stackHere(id uint64) model.StackID {
	return t.reader.inScope(t.reader.StackOf(id), t.currentScope())
}

// inScope returns a plain stack's copy in a scope, or the stack itself if there is no room for more copies.
func (r *reader) inScope(stack model.StackID, scope model.ScopeID) model.StackID {
	if scope == 0 || stack == model.UnknownStack {
		return stack
	}
	scoped, ok := r.tables.Stacks.InScope(stack, scope, maxScopes)
	if !ok {
		r.Usage.ScopesCut = true
	}
	return scoped
}

package model

import "iter"

const (
	// MaxScopes bounds a process's scopes, and likewise the copies of its stacks that carry one.
	MaxScopes = 200_000
	// maxScopeDepth is how many visits of a nest count in a scope, besides the innermost.
	maxScopeDepth = 1024
)

// ScopeID is a scope's place in Tables.Scopes. 0 is outside all regions.
type ScopeID int32

// Scope is the regions that enclose an instant of a thread: those of Outer, and either Region or those of Inner.
type Scope struct {
	Outer, Inner ScopeID
	// Region is the one that names it, and Form how that was opened.
	Region RegionID
	Form   Form
}

// Innermost returns the region that code in a scope is best said to be in, or 0: an annotation if
// there is one, and else a function.
func (t *Tables) Innermost(scope ScopeID) RegionID {
	if t.Scopes[scope].Form < AsFunction {
		return 0
	}
	return t.Scopes[scope].Region
}

// RegionsIn yields a scope's regions and their forms, those that name it best first. One may come twice.
func (t *Tables) RegionsIn(scope ScopeID) iter.Seq2[RegionID, Form] {
	return func(yield func(RegionID, Form) bool) { t.walkScope(scope, yield) }
}

func (t *Tables) walkScope(id ScopeID, yield func(RegionID, Form) bool) bool {
	for ; id != 0; id = t.Scopes[id].Outer {
		scope := &t.Scopes[id]
		if scope.Inner == 0 && !yield(scope.Region, scope.Form) || !t.walkScope(scope.Inner, yield) {
			return false
		}
	}
	return true
}

// scope falls back on the outer one when there is no more room.
func (d *Digest) scope(scope Scope) ScopeID {
	last := &d.Usage.Totals[scope.Region].lastScope
	if d.Scopes[*last] == scope {
		return *last
	}
	if id, known := d.scopeIDs[scope]; known {
		*last = id
		return id
	}
	if len(d.Scopes) >= MaxScopes {
		d.Usage.ScopesCut = true
		return scope.Outer
	}
	return intern(&d.Scopes, d.scopeIDs, scope)
}

// both returns the scope of what is in two. Unless its form is lower, the second names it.
func (d *Digest) both(first, second ScopeID) ScopeID {
	if first == 0 || second == 0 {
		return first + second
	}
	if d.Scopes[first].Form > d.Scopes[second].Form {
		first, second = second, first
	}
	return d.scope(Scope{first, second, d.Scopes[second].Region, d.Scopes[second].Form})
}

// scopeOf makes a nest's scope. Most visits never need theirs, and the others keep it.
func (d *Digest) scopeOf(nest *Nest, form Form) ScopeID {
	if len(nest.Visits) == 0 {
		return 0
	}
	visits, scope := nest.Visits[:min(len(nest.Visits), maxScopeDepth)], ScopeID(0)
	known := len(visits)
	for known > 0 && visits[known-1].scope == 0 {
		known--
	}
	if known > 0 {
		scope = visits[known-1].scope
	}
	for i := known; i < len(visits); i++ {
		if visits[i].Outermost || scope == 0 {
			scope = d.scope(Scope{Outer: scope, Region: visits[i].Region, Form: form})
		}
		visits[i].scope = scope
	}
	if innermost := nest.Visits[len(nest.Visits)-1].Region; d.Scopes[scope].Region != innermost {
		return d.scope(Scope{Outer: scope, Region: innermost, Form: form})
	}
	return scope
}

// enclosing returns the thread's present scope.
func (b *ThreadDigest) enclosing() ScopeID {
	if b.scopeKnown {
		return b.scope
	}
	d := b.source.Digest
	scope := d.both(d.scopeOf(&b.Calls, AsCall), d.scopeOf(&b.Functions, AsFunction))
	// The annotation that has been open for the shortest time comes last, and so names the scope.
	latest, start := -1, Nanos(-1)
	for i := range b.Tracks {
		if visits := b.Tracks[i].Visits; len(visits) > 0 {
			if opened := visits[len(visits)-1].Start.Time; opened > start || opened == start && latest != b.lastTrack {
				latest, start = i, opened
			}
		}
	}
	for i := range b.Tracks {
		if i != latest {
			scope = d.both(scope, d.scopeOf(&b.Tracks[i], AsAnnotation))
		}
	}
	if latest >= 0 {
		scope = d.both(scope, d.scopeOf(&b.Tracks[latest], AsAnnotation))
	}
	b.scope, b.scopeKnown = scope, true
	return scope
}

// stackHere translates a stack of the stream's, and gives it the thread's present scope.
func (b *ThreadDigest) stackHere(id uint64) StackID {
	return b.source.scoped(b.source.StackOf(id), b.enclosing())
}

func (d *Digest) scoped(stack StackID, scope ScopeID) StackID {
	if scope == 0 || stack == UnknownStack {
		return stack
	}
	copied, ok := d.Stacks.in(stack, scope, MaxScopes)
	d.Usage.ScopesCut = d.Usage.ScopesCut || !ok
	return copied
}

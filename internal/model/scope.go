package model

import "iter"

// ScopeID is a scope's place in Tables.Scopes. 0 is outside all regions.
type ScopeID int32

// Scope is the set of regions that a thread has open at one time. It is Outer's regions together with Inner's, or
// with Region if Inner is 0.
type Scope struct {
	Outer, Inner ScopeID
	// Region is the one of them that best describes the scope, and Form is how that was opened.
	Region RegionID
	Form   Form
}

// Innermost returns the region that code in a scope is reported under: the innermost annotation if there is one, else
// the innermost function, else 0.
func (t *Tables) Innermost(scope ScopeID) RegionID {
	if t.Scopes[scope].Form < AsFunction {
		return 0
	}
	return t.Scopes[scope].Region
}

// RegionsIn yields a scope's regions and their forms, those that describe it best first. A region may come twice.
func (t *Tables) RegionsIn(scope ScopeID) iter.Seq2[RegionID, Form] {
	return func(yield func(RegionID, Form) bool) { t.walkScope(scope, yield) }
}

func (t *Tables) walkScope(id ScopeID, yield func(RegionID, Form) bool) bool {
	for ; id != 0; id = t.Scopes[id].Outer {
		scope := &t.Scopes[id]
		if scope.Inner == 0 && !yield(scope.Region, scope.Form) {
			return false
		}
		if !t.walkScope(scope.Inner, yield) {
			return false
		}
	}
	return true
}

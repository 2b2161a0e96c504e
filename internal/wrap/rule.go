// Package wrap turns --wrap patterns and module files into the plan that probe/wrap carries out, and says which
// calls that plan could not catch.
package wrap

import (
	"path"
	"path/filepath"
	"slices"

	"holdup/internal/wrap/cdecl"
)

// role is what a call does to an object. The numbers are the probe's.
type role int

const (
	noRole role = iota
	takesLock
	triesLock
	awaitsSignal
	releases
)

// actionKind numbers are the probe's. Recording comes last, with one number for each cdecl.Kind.
type actionKind int

const (
	mark actionKind = iota
	pushState
	popState
	setCounter
	addToCounter
	recordValue
)

type action struct {
	kind  actionKind
	after bool
	// label is empty for the function's name.
	label string
	value *cdecl.Expression
}

// selection names functions. Its patterns are those of a shell.
type selection struct {
	libraries, exclusions []string
	names                 []name
}

// name is a function or pattern as the user wrote it, with the symbols that it stands for.
type name struct {
	written, place string
	symbols        []string
	// optional names come from a header, which may declare more than the library has.
	optional bool
}

// rule says what to record of some functions. The first rule that names a function has the say.
type rule struct {
	selection
	// stackBytes is the size of the arguments on the stack. If it is 0, the probe goes by the caller's frame.
	stackBytes int
	region     bool
	regionName string
	actions    []action

	role            role
	object, success *cdecl.Expression
	timed, shared   bool
	wakesAll        bool
}

func matchesAny(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if !isPattern(pattern) {
			return pattern == text
		}
		matched, _ := path.Match(pattern, text) // patterns are checked when they are read
		return matched
	})
}

func (s selection) coversLibrary(file, soname string) bool {
	return matchesAny(s.libraries, filepath.Base(file)) || soname != "" && matchesAny(s.libraries, soname)
}

func (s selection) coversFunction(n name, symbol string) bool {
	return matchesAny(n.symbols, symbol) && !matchesAny(s.exclusions, symbol) && !matchesAny(refused, symbol)
}

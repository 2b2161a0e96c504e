package wrap

import (
	"debug/elf"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"holdup/internal/format"
)

const instrument = "compile that code with -finstrument-functions"

// coverage finds what the rules name and the probe cannot catch.
type coverage struct {
	rules   []rule
	program string
	files   map[string]*library
}

func (c *coverage) file(path string) *library {
	if _, read := c.files[path]; !read {
		c.files[path] = readLibrary(path)
	}
	return c.files[path]
}

// beforeRun stops a launch that is sure to miss: the one library that a rule can mean is linked, and lacks the function.
func (c *coverage) beforeRun() error {
	program := c.file(c.program)
	if program == nil {
		return nil
	}
	if program.loader == "" && len(program.exported) == 0 {
		return fmt.Errorf("%s is static, so it has no calls of libraries to wrap: link it dynamically, or %s", filepath.Base(c.program), instrument)
	}
	linked := linkedLibraries(c.program)
	for _, r := range c.rules {
		if !r.meansOneLibrary() {
			continue
		}
		paths := slices.DeleteFunc(slices.Clone(linked), func(path string) bool { return !r.coversLibrary(path, "") })
		libraries := c.among(paths, r)
		for _, n := range r.names {
			if len(libraries) > 0 && !n.optional && !isExported(libraries, r, n) {
				return errors.New(c.whyMissing(libraries, r, n))
			}
		}
	}
	return nil
}

func (s selection) meansOneLibrary() bool {
	stem, _, _ := strings.Cut(s.libraries[0], ".so")
	return !isPattern(stem) && !slices.ContainsFunc(s.libraries, func(other string) bool { return !strings.HasPrefix(other+".", stem+".") })
}

func (c *coverage) among(paths []string, r rule) (libraries []*library) {
	for _, path := range paths {
		if l := c.file(path); l != nil && r.coversLibrary(path, l.soname) {
			libraries = append(libraries, l)
		}
	}
	return libraries
}

func isExported(libraries []*library, r rule, n name) bool {
	return slices.ContainsFunc(libraries, func(l *library) bool { return len(l.exports(r.selection, n)) > 0 })
}

func wrappedLibraries(streams []string) []string {
	wrapped := map[string]bool{}
	for _, path := range streams {
		stream, err := format.OpenStream(path)
		if err != nil {
			continue // finishing the trace reports it
		}
		stream.Definitions(func(event *format.Event) {
			if event.Kind == format.KindWrapped {
				wrapped[event.Wrapped().Library] = true
			}
		})
		stream.Close()
	}
	return slices.Sorted(maps.Keys(wrapped))
}

// afterRun goes by the libraries that were really loaded.
func (c *coverage) afterRun(streams []string) (warnings []string) {
	if len(streams) == 0 {
		return nil
	}
	paths := wrappedLibraries(streams)
	// Of the names that one line takes from a header, one is enough.
	headerLines := map[string]bool{}
	for _, r := range c.rules {
		libraries := c.among(paths, r)
		removed := slices.ContainsFunc(paths, func(path string) bool { return c.file(path) == nil && r.coversLibrary(path, "") })
		for _, n := range r.names {
			if found := removed || isExported(libraries, r, n); n.optional {
				headerLines[n.place] = headerLines[n.place] || found
			} else if !found {
				warnings = append(warnings, c.whyMissing(libraries, r, n))
			}
		}
	}
	for _, place := range slices.Sorted(maps.Keys(headerLines)) {
		if !headerLines[place] {
			warnings = append(warnings, place+": none of these functions of the header was in a library that was loaded: check the library's name with `ldd`")
		}
	}
	for _, path := range paths {
		if l := c.file(path); l != nil {
			warnings = append(warnings, c.uncaught(l)...)
		}
	}
	return slices.Compact(warnings)
}

// whyMissing explains a name that none of the libraries exports.
func (c *coverage) whyMissing(libraries []*library, r rule, n name) string {
	program := c.file(c.program)
	var cause string
	switch {
	case slices.ContainsFunc(libraries, func(l *library) bool { return len(l.hides(r.selection, n)) > 0 }):
		cause = n.written + " is static or hidden, so its calls cannot be caught: export it, or " + instrument
	case program != nil && n.written != "*" && len(program.exports(r.selection, n))+len(program.hides(r.selection, n)) > 0:
		cause = n.written + " is part of the program itself, whose own calls cannot be caught: link it as a shared library, or " + instrument
	case r.libraries[0] == "*" && strings.HasPrefix(n.written, "lib"):
		cause = fmt.Sprintf("no library has a function %[1]s: to wrap all of a library of that name, write '%[1]s:*'", n.written)
	case len(libraries) == 0:
		cause = "no library named " + r.libraries[0] + " was seen to load, so nothing of it was recorded: " +
			"check the name with `ldd`, or preload the library if it is built with -nostartfiles"
	case len(libraries) == 1:
		cause = fmt.Sprintf("%s has no function %s that can be wrapped: see the names with `nm -DC %s`; if it is static, inline or a macro, %s",
			filepath.Base(libraries[0].path), n.written, libraries[0].path, instrument)
	default:
		cause = fmt.Sprintf("no library has a function %s that can be wrapped: see the names with `nm -DC LIBRARY`; if it is static, inline or a macro, %s",
			n.written, instrument)
	}
	return n.place + ": " + cause
}

// uncaught tells of the calls that bypass a wrapped function's stub.
func (c *coverage) uncaught(l *library) (warnings []string) {
	var wrapped []elf.Symbol
	var private []string
	for _, r := range c.rules {
		if !r.coversLibrary(l.path, l.soname) {
			continue
		}
		for _, n := range r.names {
			exported := l.exports(r.selection, n)
			if wrapped = append(wrapped, exported...); len(exported) > 0 && n.written != "*" && !n.optional {
				private = append(private, l.hides(r.selection, n)...)
			}
		}
	}
	if len(wrapped) == 0 {
		return nil
	}
	if direct := l.calledDirectly(wrapped); len(direct) > 0 {
		warnings = append(warnings, fmt.Sprintf("%s calls %s directly or inline, so only the calls from outside it were recorded: "+
			"rebuild it without -Bsymbolic and with -fsemantic-interposition, or %s", filepath.Base(l.path), some(direct), instrument))
	}
	if len(private) > 0 {
		warnings = append(warnings, fmt.Sprintf("%s has %s static or hidden, so those calls were not recorded: export them, narrow the pattern, or %s",
			filepath.Base(l.path), some(private), instrument))
	}
	return warnings
}

func some(symbols []string) string {
	const shown = 3
	var names []string
	for _, symbol := range symbols[:min(shown, len(symbols))] {
		names = append(names, demangle.Filter(symbol, demangle.NoParams))
	}
	if len(symbols) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(symbols)-shown)
	}
	return strings.Join(names, ", ")
}

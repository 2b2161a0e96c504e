package wrap

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"holdup/internal/wrap/cdecl"
)

// Schema is the version of the module format. Later ones only add keys and values.
const Schema = 1

// module is a TOML file that says what some functions mean.
type module struct {
	libraries, headers []string
	unit               *cdecl.Unit
}

func readModule(file, text string) ([]rule, error) {
	top, tables, err := readTables(file, text)
	if err != nil {
		return nil, err
	}
	m, headers, err := readTop(top)
	if err != nil {
		return nil, err
	}
	if len(tables) == 0 && len(m.headers) == 0 {
		return nil, fmt.Errorf("%s: it names no function: add a [[function]] with a name, or a header", top.place(""))
	} else if len(tables) == 0 {
		tables = []*table{{file: file, values: map[string]any{"name": "*"}, lines: map[string]int{"": top.lines["header"]}}}
	}
	var entries []*entry
	var prototypes []cdecl.Text
	for _, t := range tables {
		e, err := readEntry(t, m.libraries)
		if err != nil {
			return nil, err
		}
		if entries = append(entries, e); e.prototype != "" {
			e.prototypeIndex, prototypes = len(prototypes), append(prototypes, cdecl.Text{Source: e.prototype, Place: t.place("prototype")})
		}
	}
	if m.unit, err = cdecl.Parse(headers, prototypes); err != nil {
		return nil, err
	}
	return m.rules(entries)
}

func readTop(top *table) (m *module, headers cdecl.Headers, err error) {
	if schema := top.number("schema"); schema > Schema {
		return nil, headers, fmt.Errorf("%s: this holdup reads modules up to schema %d, not %d: upgrade it", top.place("schema"), Schema, schema)
	}
	top.text("description")
	m = &module{libraries: top.texts("library"), headers: top.texts("header")}
	_, err = libraryPatterns(m.libraries, top.place("library"))
	top.keep(err)
	headers = cdecl.Headers{Includes: cdecl.Text{Place: top.place("header")}, Flags: top.texts("cflags")}
	for _, header := range m.headers {
		headers.Includes.Source += `#include "` + header + "\"\n"
	}
	headers.Dir, err = filepath.Abs(filepath.Dir(top.file))
	top.keep(err)
	return m, headers, top.refuseOthers("before the first [[function]]")
}

func (m *module) rules(entries []*entry) (rules []rule, err error) {
	// A function's own entry goes before a pattern that covers it, wherever that stands.
	slices.SortStableFunc(entries, func(a, b *entry) int { return a.breadth() - b.breadth() })
	described := map[string]string{}
	for _, e := range entries {
		for _, n := range e.names {
			key := strings.Join(e.libraries, " ") + ":" + n.written
			if first, twice := described[key]; twice {
				return nil, fmt.Errorf("%s: %s is already described at %s: keep one entry", n.place, n.written, first)
			}
			described[key] = n.place
		}
		if rules = append(rules, m.rulesOf(e, rules)...); e.table.err != nil {
			return nil, e.table.err
		}
	}
	if err := checkSharing(entries); err != nil {
		return nil, err
	}
	return rules, m.unit.Compile()
}

// checkSharing finds a wait that none of the module's releases could end: a shared object is named in another way.
func checkSharing(entries []*entry) error {
	released := map[bool]bool{}
	for _, e := range entries {
		released[e.shared] = released[e.shared] || e.role == releases
	}
	for _, e := range entries {
		if (e.role == takesLock || e.role == awaitsSignal) && !released[e.shared] && released[!e.shared] {
			return fmt.Errorf("%s: this wait has shared = %t, but no release has: give all functions of one object the same", e.table.place("role"), e.shared)
		}
	}
	return nil
}

func (m *module) rulesOf(e *entry, earlier []rule) (rules []rule) {
	if e.prototype != "" {
		return []rule{e.ruleFor(e.names, m.unit, m.unit.Prototype(e.prototypeIndex))}
	}
	if len(m.headers) == 0 {
		return []rule{e.ruleFor(e.names, m.unit, nil)}
	}
	var plain []name
	for _, n := range m.declared(e) {
		if n.optional && slices.ContainsFunc(earlier, func(r rule) bool { return r.hasName(n.written) }) {
			continue
		}
		if function := m.unit.Function(n.written); e.hasExpressions() || e.stackBytes > 0 && function.StackBytes() > e.stackBytes {
			rules = append(rules, e.ruleFor([]name{n}, m.unit, function))
		} else {
			plain = append(plain, n)
		}
	}
	if len(plain) > 0 {
		rules = append(rules, e.ruleFor(plain, m.unit, nil))
	}
	return rules
}

func (s selection) hasName(written string) bool {
	return slices.ContainsFunc(s.names, func(n name) bool { return n.written == written })
}

// declared looks an entry's names up in the headers.
func (m *module) declared(e *entry) (names []name) {
	for _, n := range e.names {
		before := len(names)
		if m.unit.Function(n.written) != nil {
			names = append(names, n)
			continue
		}
		for _, function := range m.unit.Names(m.headers) {
			if e.coversFunction(n, function) {
				names = append(names, name{function, n.place, []string{function}, true})
			}
		}
		if len(names) == before {
			e.table.fail("name", "%s declares no function %s: correct the name, or give its prototype", strings.Join(m.headers, " or "), n.written)
		}
	}
	return names
}

package wrap

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
)

// Arguments that pass the limit would arrive as garbage, so a library's debug information is asked for their size.

// shortfall is a function whose arguments may take more of the stack than its rule passes on.
type shortfall struct{ rule, bytes int }

// shortfalls are by symbol.
func (l *library) shortfalls(rules []rule) map[string]shortfall {
	ruleOf := map[string]int{}
	for i, r := range slices.Backward(rules) {
		if !r.coversLibrary(l.path, l.soname) {
			continue
		}
		for _, n := range r.names {
			for _, symbol := range l.exports(r.selection, n) {
				ruleOf[symbol.Name] = i
			}
		}
	}
	if len(ruleOf) == 0 {
		return nil
	}
	short := map[string]shortfall{}
	for name, bytes := range l.debug().stackBytes {
		if i, wrapped := ruleOf[name]; wrapped && bytes > rules[i].stackBytes {
			short[name] = shortfall{i, bytes}
		}
	}
	return short
}

// raiseStackLimits gives each such function of the linked libraries a rule of its own.
func (c *coverage) raiseStackLimits() []rule {
	rules := slices.Clone(c.rules)
	for _, path := range c.linked {
		if !slices.ContainsFunc(rules, func(r rule) bool { return r.coversLibrary(path, "") }) || c.file(path) == nil {
			continue
		}
		short := c.file(path).shortfalls(rules)
		var raised []rule
		for i, r := range rules {
			for _, symbol := range slices.Sorted(maps.Keys(short)) {
				if short[symbol].rule == i {
					own := r
					own.names, own.stackBytes = []name{{symbols: []string{symbol}}}, short[symbol].bytes
					raised = append(raised, own)
				}
			}
			raised = append(raised, r)
		}
		rules = raised
	}
	return rules
}

// cutArguments warns of the functions that were not known before the launch.
func (l *library) cutArguments(plan []rule) []string {
	short, most := l.shortfalls(plan), 0
	if len(short) == 0 {
		return nil
	}
	for _, s := range short {
		most = max(most, s.bytes)
	}
	return []string{fmt.Sprintf("in %s, %s seems to take more arguments on the stack than were passed on, so the program's results may be wrong: "+
		"leave those functions out, or name them in a module with stack_bytes = %d", filepath.Base(l.path), some(slices.Sorted(maps.Keys(short))), most)}
}

package wrap

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"holdup/internal/wrap/cdecl"
)

var actionSyntax = regexp.MustCompile(`^(\w+)\s*(?:\(\s*(?:("(?:[^"\\]|\\.)*")\s*(?:,\s*(.*\S))?)?\s*\))?$`)

// actionForms shows how each action is written.
var actionForms = map[string]string{
	"CALL_FUNC": ``, "POP_STATE": ``,
	"RECORD_STATE": `("name")`, "PUSH_STATE": `("name")`, "EVENT": `("name")`,
	"SET_VAR": `("name", value)`, "ADD_VAR": `("name", value)`, "SUB_VAR": `("name", value)`,
}

var actionKinds = map[string]actionKind{
	"PUSH_STATE": pushState, "POP_STATE": popState, "EVENT": mark, "SET_VAR": setCounter, "ADD_VAR": addToCounter, "SUB_VAR": addToCounter,
}

// readActions reads the block that says what the last function records, in place of the plain region.
func (t *template) readActions() error {
	if len(t.functions) == 0 || t.functions[len(t.functions)-1].amounts != nil {
		return t.mistake("BEGIN has no function: put a prototype before it")
	}
	f, start := &t.functions[len(t.functions)-1], t.line
	f.region, f.amounts = false, map[int]cdecl.Text{}
	for called := false; ; {
		line := t.next()
		switch line {
		case "END":
			return nil
		case "", "END_MODULE":
			return fmt.Errorf("%s: this block never ends: add END", placeIn(t.file, start))
		}
		word, label, amount, err := t.parseAction(line)
		switch {
		case err != nil:
			return err
		case word == "CALL_FUNC", word == "RECORD_STATE":
			if called {
				return t.mistake("%s would call the function a second time: keep one CALL_FUNC or RECORD_STATE", word)
			}
			called, f.region, f.regionName = true, word == "RECORD_STATE", label
			continue
		case amount != "":
			if amount = f.withResult(amount); cdecl.NeedsResult(amount) && !called {
				return t.mistake("the result is not known yet: put CALL_FUNC before this line")
			}
			if word == "SUB_VAR" {
				amount = "-(double)(" + amount + ")"
			}
			f.amounts[len(f.actions)] = cdecl.Text{Source: amount, Place: t.place()}
		}
		f.actions = append(f.actions, action{kind: actionKinds[word], after: called, label: label})
	}
}

func (t *template) parseAction(line string) (word, label, amount string, err error) {
	word = directive.FindString(line)
	form, known := actionForms[word]
	if !known {
		return "", "", "", t.mistake("%q is not an action: use CALL_FUNC, RECORD_STATE, PUSH_STATE, POP_STATE, EVENT, SET_VAR, ADD_VAR or SUB_VAR", line)
	}
	match := actionSyntax.FindStringSubmatch(line)
	if match == nil || form != "" && match[2] == "" || strings.Contains(form, ",") != (match[3] != "") {
		return "", "", "", t.mistake("%q is not how %s is written: write %s%s", line, word, word, form)
	}
	if label, err = strconv.Unquote(match[2]); err != nil {
		label = strings.Trim(match[2], `"`)
	}
	return word, label, match[3], nil
}

var words = regexp.MustCompile(`\w+`)

// withResult reads ret, which is the result's variable in the code that EZTrace generates.
func (f *templateFunction) withResult(amount string) string {
	return cdecl.Rename(amount, func(variable string) string {
		if variable == "ret" && !slices.Contains(words.FindAllString(f.prototype.Source, -1), variable) {
			return cdecl.Result
		}
		return variable
	})
}

var variable = regexp.MustCompile(`\b[A-Za-z_]\w*`)

// compile reads only the prototypes that amounts depend on, so that the others may use any type.
func (t *template) compile(headers cdecl.Headers) (rules []rule, err error) {
	var prototypes []cdecl.Text
	for _, f := range t.functions {
		prototype := cdecl.Text{Source: "void f(void)", Place: f.prototype.Place}
		for _, amount := range f.amounts {
			if slices.ContainsFunc(variable.FindAllString(amount.Source, -1), func(name string) bool { return name != "double" }) {
				prototype = f.prototype
			}
		}
		prototypes = append(prototypes, prototype)
	}
	unit, err := cdecl.Parse(headers, prototypes)
	if err != nil {
		return nil, err
	}
	for i, f := range t.functions {
		for at := range f.actions {
			if amount, ok := f.amounts[at]; ok {
				if f.actions[at].value, err = unit.Request(unit.Prototype(i), amount, cdecl.AsAmount); err != nil {
					return nil, err
				}
			}
		}
		rules = append(rules, f.rule)
	}
	return rules, unit.Compile()
}

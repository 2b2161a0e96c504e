package wrap

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"holdup/internal/wrap/cdecl"
)

var beginsTemplate = regexp.MustCompile(`(?m)^\s*BEGIN_MODULE\s*($|[#/;])`)

// template reads a plugin of EZTrace's: a .tpl file.
type template struct {
	lineReader
	file      string
	headers   cdecl.Headers
	functions []templateFunction
	skipped   []string
}

type templateFunction struct {
	rule
	prototype cdecl.Text
	// amounts has the expression of each action on a variable, by its index.
	amounts map[int]cdecl.Text
}

func readTemplate(file, text string) ([]rule, []string, error) {
	t := &template{file: file, lineReader: lineReader{lines: strings.Split(text, "\n")}}
	t.headers.Dir, _ = filepath.Abs(filepath.Dir(file)) // a relative one serves as well
	err := t.readModules()
	if t.openComment != 0 && t.line == len(t.lines) {
		err = fmt.Errorf("%s: this comment never ends: add */", placeIn(file, t.openComment))
	}
	if err != nil {
		return nil, nil, err
	}
	if len(t.functions) == 0 {
		return nil, nil, fmt.Errorf("%s: it names no function: add a C prototype after BEGIN_MODULE", placeIn(file, 1))
	}
	rules, err := t.compile(t.headers)
	if err != nil && t.headers.Includes.Source != "" {
		// EZTrace may have been told on its command line where the headers are, and most amounts need none.
		if rules, failure := t.compile(cdecl.Headers{}); failure == nil {
			return rules, t.skipped, nil
		}
	}
	return rules, t.skipped, err
}

func (t *template) place() string { return placeIn(t.file, t.line) }

func (t *template) mistake(cause string, args ...any) error {
	return fmt.Errorf("%s: %s", t.place(), fmt.Sprintf(cause, args...))
}

var directive = regexp.MustCompile(`^\w*`)

func (t *template) readModules() error {
	for line := t.next(); line != ""; line = t.next() {
		if line != "BEGIN_MODULE" {
			return t.mistake("%q is outside a module: start with BEGIN_MODULE", line)
		}
		if err := t.readModule(); err != nil {
			return err
		}
	}
	return nil
}

// description matches the directives that say nothing to holdup. A prototype may start with a type of such a name.
var description = regexp.MustCompile(`^(DESC\b|(NAME|ID|TYPE|LANGUAGE)\b[^(]*$)`)

func (t *template) readModule() error {
	for start := t.place(); ; {
		line := t.next()
		place := t.place()
		var block string
		var err error
		switch word := directive.FindString(line); {
		case line == "":
			return fmt.Errorf("%s: this module never ends: add END_MODULE", start)
		case line == "END_MODULE":
			return nil
		case description.MatchString(line):
		case word == "BEGIN_INCLUDE":
			block, err = t.block("END_INCLUDE")
			t.headers.Includes = cdecl.Text{Source: t.headers.Includes.Source + block, Place: place}
		case word == "BEGIN_CFLAGS":
			block, err = t.block("END_CFLAGS")
			t.headers.Flags = append(t.headers.Flags, strings.Fields(comment.ReplaceAllString(block, ""))...)
		case word == "BEGIN_LDFLAGS":
			_, err = t.block("END_LDFLAGS")
		case word == "DEFINE_SAMPLING_FUNCTION":
			_, err = t.block("END_DEFINE")
			t.skipped = append(t.skipped, place+": a sampling function is C code, which holdup does not run: set a variable from a function's actions instead")
		case line == "BEGIN":
			err = t.readActions()
		default:
			err = t.readPrototype(line)
		}
		if err != nil {
			return err
		}
	}
}

var comment = regexp.MustCompile(`(?m)^\s*#.*$`)

func (t *template) block(end string) (string, error) {
	t.rest = ""
	for first := t.line; t.line < len(t.lines); {
		if t.line++; directive.FindString(strings.TrimSpace(t.lines[t.line-1])) == end {
			return strings.Join(t.lines[first:t.line-1], "\n") + "\n", nil
		} else if t.line == len(t.lines) {
			t.line = first
			break
		}
	}
	return "", t.mistake("this block never ends: add %s", end)
}

var (
	isDirective   = regexp.MustCompile(`^(BEGIN|END)(_[A-Z]+)?$`)
	directiveWord = regexp.MustCompile(`\b(BEGIN|END|(BEGIN|END)_MODULE|CALL_FUNC|(RECORD|PUSH|POP)_STATE|(SET|ADD|SUB)_VAR)\b`)
)

func (t *template) readPrototype(first string) error {
	prototype := cdecl.Text{Source: first, Place: t.place()}
	for !strings.Contains(prototype.Source, "(") || strings.Count(prototype.Source, "(") > strings.Count(prototype.Source, ")") {
		line := t.next()
		if line == "" || isDirective.MatchString(line) {
			prototype.Source = ""
			break
		}
		prototype.Source += " " + line
	}
	function := cdecl.NameIn(prototype.Source)
	if function == "" || strings.HasPrefix(prototype.Source, function+"(") {
		return fmt.Errorf("%s: %q is neither a directive nor a whole prototype: write one as in `int f(int n)`, and its actions between BEGIN and END", prototype.Place, first)
	}
	if swallowed := directiveWord.FindString(prototype.Source); swallowed != "" {
		return fmt.Errorf("%s: %s is inside the prototype of %s: put it on a line of its own", prototype.Place, swallowed, function)
	}
	if err := cdecl.CheckPrototype(prototype); err != nil {
		return err
	}
	n, err := newName(function, prototype.Place)
	r := rule{selection: selection{libraries: []string{"*"}, names: []name{n}}, region: true}
	t.functions = append(t.functions, templateFunction{rule: r, prototype: prototype})
	return err
}

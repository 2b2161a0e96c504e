package symbol

import (
	"io"
	"path/filepath"
	"strings"
	"sync"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

const mostPythonSource = 16 << 20

// qualifiedPythonNames gives the functions of Python 3.9 and 3.10 the names that later versions record themselves,
// such as "Index.rebuild". A function whose source is gone keeps its plain name.
func (r *Resolver) qualifiedPythonNames(stream *format.Stream) (events []*format.Event) {
	stream.Definitions(func(event *format.Event) {
		if event.Kind != format.KindPythonFrame {
			return
		}
		frame := event.PythonFrame()
		if frame.FirstLine == 0 || frame.Function == "<module>" || !filepath.IsAbs(frame.File) {
			return
		}
		if scopes := r.pythonScopes(frame.File); frame.FirstLine < uint64(len(scopes)) && scopes[frame.FirstLine] != "" {
			name := format.Symbol{PC: spec.PythonFrames + frame.ID, Function: scopes[frame.FirstLine] + frame.Function, File: frame.File, Line: frame.Line}
			events = append(events, name.At(0))
		}
	})
	return events
}

func (r *Resolver) pythonScopes(path string) []string {
	read, _ := r.scopes.LoadOrStore(path, sync.OnceValue(func() []string {
		file, err := openRegular(path)
		if err != nil {
			return nil
		}
		defer func() { _ = file.Close() }() // only read
		source, _ := io.ReadAll(io.LimitReader(file, mostPythonSource))
		return scopesByLine(string(source))
	}))
	return read.(func() []string)()
}

var pythonDefinition = lazily(`^(?:async\s+)?(def|class)\s+([^\s(:]+)`)

// scopesByLine returns for each line, from 1, what the qualified name of a function that starts there begins with:
// "Index." in a class, and "Index.rebuild.<locals>." in its method.
func scopesByLine(source string) []string {
	type block struct {
		indent int
		prefix string
	}
	open := []block{{indent: -1}}
	scopes := []string{""}
	var lexer pythonLexer
	var prefix string
	for line := range strings.Lines(source) {
		code := strings.TrimLeft(line, " \t\f")
		if startsStatement := !lexer.continues() && strings.TrimSpace(code) != "" && code[0] != '#'; startsStatement {
			indent := len(line) - len(code)
			for open[len(open)-1].indent >= indent {
				open = open[:len(open)-1]
			}
			prefix = open[len(open)-1].prefix
			if found := pythonDefinition().FindStringSubmatch(code); found != nil && found[1] == "class" {
				open = append(open, block{indent, prefix + found[2] + "."})
			} else if found != nil {
				open = append(open, block{indent, prefix + found[2] + ".<locals>."})
			}
		}
		scopes = append(scopes, prefix)
		lexer.pass(line)
	}
	return scopes
}

// pythonLexer knows just enough to tell which lines continue a statement, since their indentation means nothing.
type pythonLexer struct {
	quote     string // that will end the open string
	brackets  int
	backslash bool
}

func (l *pythonLexer) continues() bool { return l.quote != "" || l.brackets > 0 || l.backslash }

func (l *pythonLexer) pass(line string) {
	line, l.backslash = strings.TrimRight(line, "\r\n"), false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\':
			i++
			l.backslash = i == len(line)
		case l.quote != "":
			if strings.HasPrefix(line[i:], l.quote) {
				i, l.quote = i+len(l.quote)-1, ""
			}
		case c == '#':
			return
		case c == '"' || c == '\'':
			l.quote = line[i : i+1]
			if triple := strings.Repeat(l.quote, 3); strings.HasPrefix(line[i:], triple) {
				i, l.quote = i+2, triple
			}
		case c == '(' || c == '[' || c == '{':
			l.brackets++
		case c == ')' || c == ']' || c == '}':
			l.brackets--
		}
	}
}

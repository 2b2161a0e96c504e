package cdecl

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"modernc.org/cc/v4"
)

// Kind is what an expression's value is.
type Kind int

// The kinds, in the order of the probe's actions that record them.
const (
	Unsigned Kind = iota
	Signed
	Real
	Address
	String
)

// Use is what an expression is wanted for.
type Use int

// The uses.
const (
	AsItIs Use = iota
	AsAmount
	AsCondition
	AsObject
)

// Expression is a compiled expression. Compile fills it in.
type Expression struct {
	Code string
	Kind Kind
}

// Word is the expression for an argument that comes after only integers and pointers, counted from 0.
func Word(index int) *Expression {
	where := location{at: int64(index)}
	if index >= native.integerRegisters {
		where = location{true, int64(index-native.integerRegisters) * wordSize}
	}
	return &Expression{where.code(), Address}
}

func (l location) code() string {
	if l.onStack {
		return op('S', l.at) + op('L', wordSize)
	}
	return op('A', l.at)
}

type request struct {
	Expression
	function *Function
	text     Text
	use      Use
}

const (
	resultName = "holdup_result"
	holderName = "holdup_expression_"
)

var identifier = regexp.MustCompile(`(\.|->)?\s*\b[A-Za-z_]\w*`)

// Rename changes the variables of an expression, and leaves its members alone.
func Rename(expression string, rename func(string) string) string {
	return identifier.ReplaceAllStringFunc(expression, func(match string) string {
		name := strings.TrimSpace(match)
		if !word.MatchString(name[:1]) {
			return match
		}
		return strings.TrimSuffix(match, name) + rename(name)
	})
}

// NeedsResult reports whether an expression can be worked out only after the call.
func NeedsResult(expression string) bool {
	return slices.Contains(word.FindAllString(expression, -1), Result)
}

// isOneExpression reports whether the text stays within the parentheses that are put around it.
func isOneExpression(text string) bool {
	depth := 0
	for _, character := range text {
		if depth += map[rune]int{'(': 1, ')': -1}[character]; depth < 0 {
			return false
		}
	}
	return strings.TrimSpace(text) != "" && !strings.ContainsAny(text, ";{}#") && !strings.Contains(text, "//")
}

var (
	charLiteral = regexp.MustCompile(`'[^']'`)
	assignment  = regexp.MustCompile(`([^=!<>]|<<|>>)=[^=]`)
	// macroCall matches the innermost use of a macro, such as MAX(a, b), or any other innermost parentheses.
	macroCall = regexp.MustCompile(`(\b[A-Za-z_]\w*\s*)?\([^()]*\)`)
)

// hasCommaOperator reports whether a comma stands outside a macro's arguments. C would drop the value before it, and
// whoever wrote it meant a decimal point or a list.
func hasCommaOperator(text string) bool {
	for macroCall.MatchString(text) {
		text = macroCall.ReplaceAllStringFunc(text, func(group string) string {
			if group[0] == '(' && strings.Contains(group, ",") {
				return ","
			}
			return "0"
		})
	}
	return strings.Contains(text, ",")
}

// Request asks for an expression over a function's arguments and result. All are compiled together, since that
// reads the headers again.
func (u *Unit) Request(function *Function, text Text, use Use) (*Expression, error) {
	parameters, ok := function.declarations()
	if !ok {
		return nil, fmt.Errorf("%s: %s is declared through a typedef: give its prototype", text.Place, function.declarator.Name())
	}
	if !isOneExpression(text.Source) {
		return nil, fmt.Errorf("%s: %q is not an expression: write one such as `size * count`", text.Place, text.Source)
	}
	bare := charLiteral.ReplaceAllString(text.Source, "0")
	if assignment.MatchString(bare) {
		return nil, fmt.Errorf("%s: %q is an assignment: to compare, write ==", text.Place, text.Source)
	}
	if hasCommaOperator(bare) {
		return nil, fmt.Errorf("%s: %q has a comma: write a fraction as 1.5, and several expressions as a list of strings", text.Place, text.Source)
	}
	names, result := function.names(), ""
	if NeedsResult(text.Source) {
		if function.signature.Result().Kind() == cc.Void {
			return nil, fmt.Errorf("%s: %q needs a result, and the function is void: use an argument", text.Place, text.Source)
		}
		result = fmt.Sprintf("__typeof__(%s(%s)) %s;", function.declarator.Name(), strings.Join(names, ", "), resultName)
	}
	source := Rename(text.Source, func(name string) string {
		for i := range names {
			if name == positional(i) && !slices.Contains(names, name) {
				return names[i]
			}
		}
		if name == Result {
			return resultName
		}
		return name
	})
	u.add(Text{fmt.Sprintf("void %s%d(%s) { %s (%s); }", holderName, len(u.requests), parameters, result, source), text.Place})
	u.requests = append(u.requests, &request{function: function, text: text, use: use})
	return &u.requests[len(u.requests)-1].Expression, nil
}

// Compile fills in the expressions that were requested.
func (u *Unit) Compile() error {
	if len(u.requests) == 0 {
		return nil
	}
	if err := u.translate(); err != nil {
		return err
	}
	pending := u.requests
	for unit := u.ast.TranslationUnit; unit != nil && len(pending) > 0; unit = unit.TranslationUnit {
		definition := unit.ExternalDeclaration.FunctionDefinition
		if definition == nil || !strings.HasPrefix(definition.Declarator.Name(), holderName) {
			continue
		}
		last := definition.CompoundStatement.BlockItemList
		for last.BlockItemList != nil {
			last = last.BlockItemList
		}
		r := pending[0]
		if err := r.compile(last.BlockItem.Statement.ExpressionStatement.ExpressionList); err != nil {
			return fmt.Errorf("%s: %q %w", r.text.Place, r.text.Source, err)
		}
		pending = pending[1:]
	}
	return nil
}

func (r *request) compile(node cc.ExpressionNode) error {
	c := compiler{function: r.function}
	r.Code, r.Kind = c.value(node), kindOf(node.Type().Decay())
	switch {
	case r.use == AsCondition:
		r.Code = c.truth(node)
	case r.use == AsAmount && r.Kind > Real:
		c.fail("is a pointer: a counter needs a number")
	case r.use == AsAmount && r.Kind != Real:
		r.Code += op('F', int64(r.Kind))
	case r.use == AsObject && r.Kind == Real:
		c.fail("is a floating-point number: an object is a pointer or an integer")
	}
	return c.err
}

package selection

import (
	"errors"
	"regexp"
	"strings"

	"holdup/internal/symbol"
)

// pattern is one name or wildcard that the user gave.
type pattern struct {
	// text is as it was written, and source says where.
	text, source string
	// address stands in for the name in a stripped program, unless it is 0.
	address uint64
	matched bool
}

// patterns matches a function against many at once. Lists have thousands of plain names.
type patterns struct {
	all       []*pattern
	plain     map[string][]*pattern
	wild      []wildcard
	signature bool // some may be meant for a whole signature
}

type wildcard struct {
	*pattern
	expression *regexp.Regexp
}

var patternPart = regexp.MustCompile(`(?s)\\.|.`)

func (p *patterns) add(added *pattern) {
	var expression, plain strings.Builder
	isWild := false
	for _, part := range patternPart.FindAllString(added.text, -1) {
		if part == "*" || part == "?" {
			isWild = true
			expression.WriteString("." + strings.TrimPrefix(part, "?"))
			continue
		}
		part = strings.TrimPrefix(part, `\`)
		plain.WriteString(part)
		expression.WriteString(regexp.QuoteMeta(strings.ToValidUTF8(part, "\uFFFD")))
	}
	p.all = append(p.all, added)
	p.signature = p.signature || strings.ContainsAny(added.text, "(<")
	if isWild {
		p.wild = append(p.wild, wildcard{added, regexp.MustCompile("(?s)^" + expression.String() + "$")})
		return
	}
	if p.plain == nil {
		p.plain = map[string][]*pattern{}
	}
	p.plain[plain.String()] = append(p.plain[plain.String()], added)
}

// match notes which patterns a function matches. Wildcards skip the linker's name, in which `*set*` would
// also find parameters' types.
func (p *patterns) match(function symbol.Function) (matched bool) {
	var signature string
	if p.signature {
		signature = function.Signature()
	}
	for _, name := range []string{function.Name, function.Symbol, signature} {
		for _, each := range p.plain[name] {
			each.matched, matched = true, true
		}
	}
	for _, each := range p.wild {
		if each.expression.MatchString(function.Name) ||
			strings.ContainsAny(each.text, "(<") && each.expression.MatchString(signature) {
			each.matched, matched = true, true
		}
	}
	return matched
}

// addList takes a flag's values, each a list that commas part, except within brackets or after a backslash.
func (p *patterns) addList(flag string, values []string) error {
	for _, value := range values {
		before, depth := len(p.all), 0
		var text strings.Builder
		end := func() {
			if word := strings.TrimSpace(text.String()); word != "" {
				p.add(&pattern{text: word, source: flag})
			}
			text.Reset()
		}
		for _, part := range patternPart.FindAllString(value, -1) {
			switch {
			case part == "," && depth == 0:
				end()
				continue
			case part == "(", part == "<" && !strings.HasSuffix(strings.TrimRight(text.String(), "<"), "operator"):
				depth++
			case part == ")", part == ">":
				depth = max(depth-1, 0)
			}
			text.WriteString(part)
		}
		if end(); len(p.all) == before {
			return errors.New(flag + " is empty: give a function's name, or a pattern such as 'mesh::*'")
		}
	}
	return nil
}

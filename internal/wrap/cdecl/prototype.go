package cdecl

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	functionName = regexp.MustCompile(`([A-Za-z_$][\w$]*)\s*\(\s*[^\s*(]`)
	cComment     = regexp.MustCompile(`(?s:/\*.*?\*/)|//.*`)
	innerGroup   = regexp.MustCompile(`\([^()]*\)`)
	// attributes may follow a parameter list, once their parentheses are gone: __THROW, or a macro such as DEPRECATED.
	attributes = regexp.MustCompile(`^([\s)]|\[\w*\]|\b(__\w+|[A-Z][A-Z\d_]*|const|noexcept|throw|asm)\b)*[\s;]*$`)
)

func withoutComments(source string) string { return cComment.ReplaceAllString(source, " ") }

// NameIn returns the function that a prototype declares, or "".
func NameIn(prototype string) string {
	if match := functionName.FindStringSubmatch(withoutComments(prototype)); match != nil {
		return match[1]
	}
	return ""
}

// CheckPrototype refuses a text that goes on after its function's parameters, since the rest would be lost.
func CheckPrototype(prototype Text) error {
	source := withoutComments(prototype.Source)
	at := functionName.FindStringSubmatchIndex(source)
	if at == nil {
		return fmt.Errorf("%s: %q is not a prototype: write it as in `int lock(struct lock *it)`", prototype.Place, prototype.Source)
	}
	rest := source[at[3]:]
	for innerGroup.MatchString(rest) {
		rest = innerGroup.ReplaceAllString(rest, " ")
	}
	// The parser has the better message for a parenthesis that is never closed.
	if !attributes.MatchString(rest) && !strings.Contains(rest, "(") {
		return fmt.Errorf("%s: %q goes on after the prototype of %s: give each function a prototype of its own",
			prototype.Place, prototype.Source, source[at[2]:at[3]])
	}
	return nil
}

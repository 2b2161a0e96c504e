package symbol

import (
	"regexp"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

var (
	legacyRustSymbol = regexp.MustCompile(`^(_ZN.*17h[0-9a-f]{16}E)(\..*)?$`)
	rustClosure      = regexp.MustCompile(`\{\{closure\}\}|\{closure#\d+\}`)
	rustInherentImpl = regexp.MustCompile(`^<(\w+(?:::[\w{}]+)+)>`)
)

// demangleRust returns "" if symbol is not Rust's. Legacy and v0 mangling, which one program may
// mix, give the same name.
func demangleRust(symbol string) string {
	if strings.HasPrefix(symbol, "_R") {
		symbol, _, _ = strings.Cut(symbol, ".")
	} else if match := legacyRustSymbol.FindStringSubmatch(symbol); match != nil {
		// The demangler takes the last "E." for the end, and a path may hold one.
		symbol = match[1] + "."
	} else {
		return ""
	}
	name, err := demangle.ToString(symbol, demangle.NoTemplateParams, lengthLimit)
	if err != nil {
		return ""
	}
	name = rustClosure.ReplaceAllLiteralString(withoutGenerics(name), "{closure}")
	return rustInherentImpl.ReplaceAllString(name, "$1")
}

// withoutGenerics removes argument lists, but keeps the brackets of "<T as Trait>" and "<impl T>".
func withoutGenerics(name string) string {
	var kept []byte
	depth := 0
	for i := range len(name) {
		switch c := name[i]; {
		case c == '<' && (depth > 0 || opensGenerics(name, i)):
			depth++
			if depth == 1 && strings.HasSuffix(name[:i], "::") {
				kept = kept[:len(kept)-len("::")]
			}
		case depth == 0:
			kept = append(kept, c)
		case c == '>' && name[i-1] != '-':
			depth--
		}
	}
	return string(kept)
}

func opensGenerics(name string, at int) bool {
	return at > 0 && !strings.ContainsRune("<([&, ", rune(name[at-1])) && !strings.HasPrefix(name[at:], "<impl ")
}

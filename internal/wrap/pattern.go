package wrap

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"holdup/internal/textfile"
)

// refused functions return twice, or act on their caller's address or frame, so a frame between would break them.
var refused = []string{
	"setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "savectx", "vfork", "__vfork", "clone", "__clone",
	"getcontext", "setcontext", "swapcontext", "*_fcontext", "__morestack*", "__splitstack_*",
	"dlopen", "dlmopen", "dlsym", "dlvsym", "dl_iterate_phdr", "_dl_*", "__tls_get_addr",
	"backtrace", "__backtrace", "_Unwind_*", "unw_*", "_Ux86_64_*", "_ULx86_64_*", "_Uaarch64_*", "_ULaarch64_*",
	"mcount", "_mcount", "__fentry__", "__cyg_profile_func_*", "__gmon_start__", "_init", "_fini",
}

func isPattern(text string) bool { return strings.ContainsAny(text, "*?[") }

var fitForPlan = regexp.MustCompile(`^[^\s\\\x00-\x1f]+$`)

func checkPattern(pattern, place string) (string, error) {
	pattern = strings.ReplaceAll(pattern, "[!", "[^")
	if _, err := path.Match(pattern, ""); err != nil || !fitForPlan.MatchString(pattern) {
		return "", fmt.Errorf("%s: %q is not a name or pattern: use * ? and [a-z] as a shell does, without spaces", place, pattern)
	}
	return pattern, nil
}

// libraryPatterns lets libz and libz.so stand for libz.so.1. Without any, every library is meant.
func libraryPatterns(written []string, place string) (patterns []string, err error) {
	for _, pattern := range written {
		if pattern, err = checkPattern(pattern[strings.LastIndex(pattern, "/")+1:], place); err != nil {
			return nil, err
		}
		patterns = append(patterns, pattern)
		if !strings.HasSuffix(pattern, "*") {
			patterns = append(patterns, pattern+".*")
		}
	}
	if len(patterns) == 0 {
		return []string{"*"}, nil
	}
	return patterns, nil
}

// mostWildScopes is few, as each doubles the patterns for symbols.
const mostWildScopes = 8

func newName(written, place string) (name, error) {
	pattern, err := checkPattern(written, place)
	if err != nil {
		return name{}, err
	}
	if !isPattern(pattern) && matchesAny(refused, pattern) {
		return name{}, fmt.Errorf("%s: %s returns twice or inspects its caller, so it cannot be wrapped: wrap a function that calls it", place, written)
	}
	scopes := strings.Split(strings.TrimPrefix(pattern, "::"), "::")
	if wild := slices.DeleteFunc(slices.Clone(scopes), func(scope string) bool { return !isPattern(scope) || scope[0] == '*' }); len(wild) > mostWildScopes {
		return name{}, fmt.Errorf("%s: %s has over %d scopes with wildcards: write * for some, or spell them out", place, written, mostWildScopes)
	}
	return name{written: written, place: place, symbols: symbolPatterns(scopes)}, nil
}

// symbolPatterns covers a C function, and the C++ functions of that qualified name in all their overloads.
func symbolPatterns(parts []string) (patterns []string) {
	last := parts[len(parts)-1]
	if len(parts) == 1 {
		if patterns = []string{last}; strings.HasPrefix(last, "*") || strings.HasPrefix(last, "_Z") {
			return patterns
		}
	}
	prefixes := []string{"_ZN", "_ZNK"}
	if len(parts) == 1 {
		prefixes = []string{"_Z"}
	}
	for _, part := range parts {
		var longer []string
		for _, prefix := range prefixes {
			switch {
			case strings.HasPrefix(part, "*"):
				longer = append(longer, prefix+part)
			case isPattern(part):
				longer = append(longer, prefix+"[1-9]"+part, prefix+"[1-9][0-9]"+part)
			default:
				longer = append(longer, fmt.Sprint(prefix, len(part), part))
			}
		}
		prefixes = longer
	}
	ending := "[EIB]*" // the name's end, template arguments or an ABI tag
	if len(parts) == 1 || strings.HasSuffix(last, "*") {
		ending = "*"
	}
	for _, prefix := range prefixes {
		patterns = append(patterns, strings.TrimSuffix(prefix, "*")+ending)
	}
	return patterns
}

var libraryAndFunctions = regexp.MustCompile(`^([^:]+):([^:].*|::.*|)$`)

// patternRule reads LIBRARY:FUNCTION[,FUNCTION...], of which either half may stand alone.
func patternRule(text, place string) (r rule, err error) {
	var libraries []string
	if match := libraryAndFunctions.FindStringSubmatch(text); match != nil {
		libraries, text = []string{strings.TrimSpace(match[1])}, match[2]
	} else if strings.Contains(filepath.Base(text), ".so") {
		libraries, text = []string{text}, "*"
	}
	r = rule{region: true}
	if r.libraries, err = libraryPatterns(libraries, place); err != nil {
		return r, err
	}
	for function := range strings.SplitSeq(text, ",") {
		n, err := newName(strings.TrimSpace(function), place)
		if err != nil {
			return r, err
		}
		r.names = append(r.names, n)
	}
	return r, nil
}

// patternRules reads one value of --wrap: a pattern, or @FILE with one on each line.
func patternRules(flag string) (rules []rule, err error) {
	file, isList := strings.CutPrefix(flag, "@")
	if !isList {
		r, err := patternRule(flag, "--wrap "+flag)
		return []rule{r}, err
	}
	text, err := textfile.Read(file)
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		r, err := patternRule(line, placeIn(file, i+1))
		if err != nil {
			return nil, err
		}
		rules = append(rules, r)
	}
	if len(rules) == 0 {
		return nil, fmt.Errorf("%s names no function: write LIBRARY:FUNCTION on each line", file)
	}
	return rules, nil
}

func placeIn(file string, line int) string { return fmt.Sprintf("%s:%d", file, line) }

package symbol

import (
	"cmp"
	"debug/dwarf"
	"regexp"
	"strings"
)

func isQualified(name string) bool { return strings.Contains(name, "::") }

// fullName returns the name that sourceName gives to the scope's symbol, whether or not it has one.
// It is "" for an anonymous scope at the top level, and if the name cannot be read.
func (s *scope) fullName() string { return s.nameWithin(maxLinks) }

func (s *scope) nameWithin(links int) string {
	if s == nil || links == 0 {
		return ""
	}
	if s.cachedName == nil {
		s.cachedName = new(string) // ends cycles
		*s.cachedName = s.buildName(links - 1)
	}
	return *s.cachedName
}

func (s *scope) buildName(links int) string {
	origins := s.origins()
	if s.tag == dwarf.TagInlinedSubroutine && len(origins) > 1 {
		return origins[1].nameWithin(links)
	}
	var name, linkageName string
	incomplete := false
	for _, o := range origins {
		name, linkageName = cmp.Or(name, o.name), cmp.Or(linkageName, o.linkageName)
		incomplete = incomplete || o.incomplete
	}
	parent := origins[len(origins)-1].parent
	if isOutlinedOpenMP(name) {
		return cmp.Or(s.openMPHost(name, parent).nameWithin(links), sourceName(name))
	}
	if s.tag == dwarf.TagSubprogram && isMangled(linkageName) {
		return sourceName(linkageName)
	}
	if incomplete || s.tag == dwarf.TagSubprogram && name == "" || parent.hasIncompleteName() {
		return ""
	}
	if s.tag == dwarf.TagSubprogram && (parent == nil || parent.tag == dwarf.TagSubprogram) {
		// Nested functions of C and Fortran are unqualified, like their symbols.
		return sourceName(withoutTemplateArguments(name))
	}
	if name == "" && s.isCallable() {
		name = lambdaName // DWARF has no mark for a lambda's class
	}
	return qualify(parent.nameWithin(links), withoutTemplateArguments(name))
}

func (s *scope) hasIncompleteName() bool {
	for ; s != nil; s = s.parent {
		if s.incomplete {
			return true
		}
	}
	return false
}

var operatorName = regexp.MustCompile(`^operator(<=>|<<=?|<=?)`)

func withoutTemplateArguments(name string) string {
	if strings.HasPrefix(name, "<lambda") {
		return lambdaName
	}
	operator := operatorName.FindString(name)
	rest, _, _ := strings.Cut(name[len(operator):], "<")
	return strings.TrimSpace(operator + rest)
}

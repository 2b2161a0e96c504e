package symbol

import (
	"debug/dwarf"
	"strings"
)

// clangOutlined starts the name of an OpenMP body from older versions of clang. Newer ones, like
// gcc, add a suffix to the symbol of the function that contains it.
const clangOutlined = ".omp_outlined."

func isOutlinedOpenMP(name string) bool {
	return strings.HasPrefix(name, ".omp_") || strings.Contains(name, "._omp_") || strings.Contains(name, ".omp_outlined")
}

// openMPHost returns the function that contains an outlined body, or nil if only the body's own
// name can tell.
func (s *scope) openMPHost(name string, parent *scope) *scope {
	if parent != nil && parent.tag == dwarf.TagSubprogram { // gcc nests the entries
		return parent
	}
	if !strings.HasPrefix(name, ".") {
		return nil
	}
	// The body's line is its directive's. Functions other than local ones do not nest, so the last to
	// start before that line contains it.
	body := s.definition()
	var host *scope
	hostLine := 0
	for function := range s.tree.subprograms() {
		at := function.definition()
		if at.file == body.file && hostLine < at.line && at.line <= body.line && function.isTopLevel() {
			host, hostLine = function, at.line
		}
	}
	return host
}

// isTopLevel reports whether the source has this function outside every other.
func (s *scope) isTopLevel() bool {
	for _, o := range s.origins() {
		if isOutlinedOpenMP(o.name) || strings.HasPrefix(o.linkageName, "_ZZ") {
			return false
		}
		for outer := o.parent; outer != nil; outer = outer.parent {
			if outer.tag == dwarf.TagSubprogram {
				return false
			}
		}
	}
	return true
}

package symbol

import (
	"debug/dwarf"
	"slices"
	"strings"
)

// maxLinks bounds the chains of references, which corrupt DWARF can make circular.
const maxLinks = 64

// attrMIPSLinkageName is the linkage name's attribute before DWARF 4.
const attrMIPSLinkageName dwarf.Attr = 0x2007

// A scope is the DWARF entry of a function, an inlined call, a namespace, a module or a class.
type scope struct {
	tree   *scopeTree
	node   int32
	tag    dwarf.Tag
	parent *scope

	name, linkageName string
	origin            value // refers to the entry that this one completes or is a copy of
	incomplete        bool  // part of its name is in a supplementary file that is missing
	declared, call    coordinate
	code              []codeRange

	cachedName    *string
	cachedInlined *[]*scope
}

func newScope(e entry, tree *scopeTree, node int32) *scope {
	s := &scope{tree: tree, node: node, tag: e.tag, parent: tree.scope(tree.nodes[node].parent), code: e.code()}
	s.declared.file, s.call.file = noFile, noFile
	for _, a := range e.attributes {
		ok := true
		switch a.name {
		case dwarf.AttrName:
			s.name, ok = e.unit.textOf(a.value)
		case dwarf.AttrLinkageName, attrMIPSLinkageName:
			s.linkageName, ok = e.unit.textOf(a.value)
		case dwarf.AttrAbstractOrigin, dwarf.AttrSpecification:
			target, _ := e.unit.target(a.value)
			s.origin, ok = a.value, target != nil
		case dwarf.AttrDeclFile:
			s.declared.file = int(a.number)
		case dwarf.AttrDeclLine:
			s.declared.line = int(a.number)
		case dwarf.AttrCallFile:
			s.call.file = int(a.number)
		case dwarf.AttrCallLine:
			s.call.line = int(a.number)
		}
		s.incomplete = s.incomplete || !ok
	}
	return s
}

func (s *scope) lines() *lineTable { return s.tree.unit.lines() }

// isCallable reports whether the scope is a class with a call operator.
func (s *scope) isCallable() bool {
	return s.tag != dwarf.TagNamespace && slices.ContainsFunc(s.tree.children(s.node, dwarf.TagSubprogram), func(member *scope) bool {
		return strings.HasPrefix(member.name, "operator()")
	})
}

func (s *scope) inlinedAt(address uint64) *scope {
	if s.cachedInlined == nil {
		s.cachedInlined = new(s.tree.children(s.node, dwarf.TagInlinedSubroutine))
	}
	for _, call := range *s.cachedInlined {
		if slices.ContainsFunc(call.code, func(r codeRange) bool { return r.start <= address && address < r.end }) {
			return call
		}
	}
	return nil
}

// origins returns s and the entries from which it inherits attributes. The declaration is last.
func (s *scope) origins() []*scope {
	chain := []*scope{s}
	for len(chain) < maxLinks {
		u, offset := s.tree.unit.target(s.origin)
		if u == nil {
			break
		}
		if s = u.tree().scopeAt(offset); s == nil {
			break
		}
		chain = append(chain, s)
	}
	return chain
}

// definition returns where the function starts in the source.
func (s *scope) definition() position {
	var at position
	for _, o := range s.origins() {
		if at.line == 0 {
			at.line = o.declared.line
		}
		if o.declared.file != noFile {
			at.file = o.lines().resolve(o.declared).file
			break
		}
	}
	return at
}

// ownPosition replaces a position that cannot be the function's by its definition. Optimisers leave
// code without a line, and leave lines of system headers and macros outside any inlined call, which
// would make the user's function look like the system's.
func (s *scope) ownPosition(at position) position {
	if at.line != 0 && !s.lines().isSystem(at.file) {
		return at
	}
	own := s.definition()
	if own.file == "" || at.line != 0 && s.lines().isSystem(own.file) {
		return at
	}
	return own
}

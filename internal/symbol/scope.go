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
	unit   *unit
	tag    dwarf.Tag
	parent *scope

	name, linkageName string
	origin            dwarf.Offset // the entry that this one completes or is a copy of, or 0
	incomplete        bool         // part of its name is in a supplementary file
	callable          bool         // a class with a call operator
	declared, call    coordinate

	code    [][2]uint64
	inlined []*scope

	cachedName *string
}

func newScope(u *unit, entry *dwarf.Entry, parent *scope) *scope {
	s := &scope{unit: u, tag: entry.Tag, parent: parent, code: u.info.codeRanges(entry)}
	s.declared.file, s.call.file = noFile, noFile
	for _, field := range entry.Field {
		number, _ := field.Val.(int64)
		ok := true
		switch field.Attr {
		case dwarf.AttrName:
			s.name, ok = field.Val.(string)
		case dwarf.AttrLinkageName, attrMIPSLinkageName:
			s.linkageName, ok = field.Val.(string)
		case dwarf.AttrAbstractOrigin, dwarf.AttrSpecification:
			s.origin, ok = field.Val.(dwarf.Offset)
		case dwarf.AttrDeclFile:
			s.declared.file = int(number)
		case dwarf.AttrDeclLine:
			s.declared.line = int(number)
		case dwarf.AttrCallFile:
			s.call.file = int(number)
		case dwarf.AttrCallLine:
			s.call.line = int(number)
		}
		s.incomplete = s.incomplete || !ok
	}
	if parent != nil && parent.tag != dwarf.TagNamespace && strings.HasPrefix(s.name, "operator()") {
		parent.callable = true
	}
	return s
}

func (s *scope) inlinedAt(address uint64) *scope {
	for _, call := range s.inlined {
		if slices.ContainsFunc(call.code, func(r [2]uint64) bool { return r[0] <= address && address < r[1] }) {
			return call
		}
	}
	return nil
}

// origins returns s and the entries from which it inherits attributes. The declaration is last.
func (s *scope) origins() []*scope {
	chain := []*scope{s}
	for s.origin != 0 && len(chain) < maxLinks {
		if s = s.unit.info.scopeAt(s.origin); s == nil {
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
			at.file = o.unit.lines().resolve(o.declared).file
			break
		}
	}
	return at
}

// ownPosition replaces a position that cannot be the function's by its definition. Optimisers leave
// code without a line, and leave lines of system headers and macros outside any inlined call, which
// would make the user's function look like the system's.
func (s *scope) ownPosition(at position) position {
	if at.line != 0 && !s.unit.lines().isSystem(at.file) {
		return at
	}
	own := s.definition()
	if own.file == "" || at.line != 0 && s.unit.lines().isSystem(own.file) {
		return at
	}
	return own
}

package symbol

import (
	"debug/dwarf"
	"slices"
)

// A unit is a DWARF compile unit. Its parts are parsed on first use, under debugInfo's lock.
type unit struct {
	info *debugInfo
	root *dwarf.Entry

	parsedTree  *scopeTree
	parsedLines *lineTable
}

// A scopeTree holds a unit's functions, their inlined calls, and the scopes that qualify names.
type scopeTree struct {
	byOffset  map[dwarf.Offset]*scope
	functions spanIndex[*scope]
	declared  []*scope // every subprogram, with or without code
}

func (u *unit) tree() *scopeTree {
	if u.parsedTree == nil {
		u.parsedTree = &scopeTree{byOffset: map[dwarf.Offset]*scope{}}
		ignorePanic(u.parseTree)
	}
	return u.parsedTree
}

func (u *unit) lines() *lineTable {
	if u.parsedLines == nil {
		u.parsedLines = &lineTable{}
		ignorePanic(func() { u.parsedLines.parse(u) })
	}
	return u.parsedLines
}

func (u *unit) parseTree() {
	tree := u.parsedTree
	var code []span[*scope]
	enclosing := []*scope{nil} // for each depth
	u.info.walk(u.root.Offset, func(entry *dwarf.Entry, depth int) bool {
		parent := enclosing[depth]
		current := parent
		switch entry.Tag {
		case dwarf.TagSubprogram, dwarf.TagInlinedSubroutine, dwarf.TagNamespace, dwarf.TagModule,
			dwarf.TagClassType, dwarf.TagStructType, dwarf.TagUnionType:
			current = newScope(u, entry, parent)
			tree.byOffset[entry.Offset] = current
		case dwarf.TagLexDwarfBlock, dwarf.TagTryDwarfBlock, dwarf.TagCatchDwarfBlock:
		default:
			return false
		}
		if entry.Tag == dwarf.TagSubprogram {
			tree.declared = append(tree.declared, current)
			for _, r := range current.code {
				code = append(code, span[*scope]{r[0], r[1], current})
			}
		} else if entry.Tag == dwarf.TagInlinedSubroutine && parent != nil {
			parent.inlined = append(parent.inlined, current)
		}
		enclosing = append(enclosing[:depth+1], current)
		return true
	})
	tree.functions = indexSpans(code)
}

// walk visits what lies below the entry at offset, and skips the children of an entry for which
// visit returns false. Direct children have depth 0. It stops quietly at corrupt data.
func (d *debugInfo) walk(offset dwarf.Offset, visit func(entry *dwarf.Entry, depth int) bool) {
	reader := d.data.Reader()
	reader.Seek(offset)
	if root, err := reader.Next(); root == nil || err != nil || !root.Children {
		return
	}
	for depth := 0; depth >= 0; {
		entry, err := reader.Next()
		switch {
		case entry == nil || err != nil:
			return
		case entry.Tag == 0:
			depth--
		case !visit(entry, depth):
			reader.SkipChildren()
		case entry.Children:
			depth++
		}
	}
}

// frames expands the calls that were inlined into function at address.
func (u *unit) frames(function *scope, address uint64) []Frame {
	chain := []*scope{function}
	for call := function.inlinedAt(address); call != nil; call = call.inlinedAt(address) {
		chain = append(chain, call)
	}
	var frames []Frame
	at := u.lines().find(address)
	for _, s := range slices.Backward(chain) {
		// An inlined call whose name is out of reach counts as part of its caller.
		if name := s.fullName(); name != "" || s == function {
			at = s.ownPosition(at)
			frames = append(frames, Frame{name, at.file, at.line})
		}
		at = u.lines().resolve(s.call)
	}
	return frames
}

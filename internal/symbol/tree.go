package symbol

import (
	"cmp"
	"debug/dwarf"
	"iter"
	"slices"
)

// A scopeTree holds a unit's functions, their inlined calls, and the scopes that qualify names. A unit of C++ has
// a hundred thousand, so it keeps only where each is, and reads one when it is needed.
type scopeTree struct {
	unit      *unit
	nodes     []scopeNode // in the order of their offsets
	functions spanIndex[int32]
	scopes    map[int32]*scope // by node
}

type scopeNode struct {
	offset uint64
	tag    dwarf.Tag
	parent int32 // or noNode
}

const noNode = -1

func (t *scopeTree) parse() {
	var code []span[int32]
	enclosing := []int32{noNode} // for each depth
	t.unit.walk(t.unit.rootOffset, func(offset uint64, layout *abbreviation, depth int) {
		current := enclosing[depth]
		switch layout.tag {
		case dwarf.TagSubprogram, dwarf.TagInlinedSubroutine, dwarf.TagNamespace, dwarf.TagModule,
			dwarf.TagClassType, dwarf.TagStructType, dwarf.TagUnionType:
			t.nodes = append(t.nodes, scopeNode{offset, layout.tag, current})
			current = int32(len(t.nodes) - 1)
		}
		if layout.tag == dwarf.TagSubprogram && layout.hasCode {
			for _, r := range t.unit.entryAt(offset).code() {
				code = append(code, span[int32]{r.start, r.end, current})
			}
		}
		if layout.hasChildren {
			enclosing = append(enclosing[:depth+1], current)
		}
	})
	t.functions = indexSpans(code)
}

// scope returns nil for noNode.
func (t *scopeTree) scope(node int32) *scope {
	if node != noNode && t.scopes[node] == nil {
		t.scopes[node] = newScope(t.unit.entryAt(t.nodes[node].offset), t, node)
	}
	return t.scopes[node]
}

// scopeAt returns nil if no scope starts at the offset.
func (t *scopeTree) scopeAt(offset uint64) *scope {
	node, found := slices.BinarySearchFunc(t.nodes, offset, func(n scopeNode, offset uint64) int { return cmp.Compare(n.offset, offset) })
	if !found {
		return nil
	}
	return t.scope(int32(node))
}

// children returns the scopes with a tag that lie directly within a node. Its descendants follow it.
func (t *scopeTree) children(parent int32, tag dwarf.Tag) (children []*scope) {
	for node := parent + 1; int(node) < len(t.nodes) && t.nodes[node].parent >= parent; node++ {
		if t.nodes[node].parent == parent && t.nodes[node].tag == tag {
			children = append(children, t.scope(node))
		}
	}
	return children
}

// subprograms yields every function, with or without code.
func (t *scopeTree) subprograms() iter.Seq[*scope] {
	return func(yield func(*scope) bool) {
		for node := range t.nodes {
			if t.nodes[node].tag == dwarf.TagSubprogram && !yield(t.scope(int32(node))) {
				return
			}
		}
	}
}

// frames expands the calls that were inlined at address. It returns nil if no function has that.
func (t *scopeTree) frames(address uint64) (frames []Frame) {
	found, ok := t.functions.find(address)
	if !ok {
		return nil
	}
	function := t.scope(found.value)
	chain := []*scope{function}
	for call := function.inlinedAt(address); call != nil; call = call.inlinedAt(address) {
		chain = append(chain, call)
	}
	lines := t.unit.lines()
	at := lines.find(address)
	for _, s := range slices.Backward(chain) {
		// An inlined call whose name is out of reach counts as part of its caller.
		if name := s.fullName(); name != "" || s == function {
			at = s.ownPosition(at)
			frames = append(frames, Frame{name, at.file, at.line})
		}
		at = lines.resolve(s.call)
	}
	return frames
}

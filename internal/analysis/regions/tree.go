package regions

import "holdup/internal/model"

// Node is a region as reached through one chain of others, in any process. The root has no Row.
type Node struct {
	Row        *Row
	Calls      int64
	Time, Wait model.Nanos
	Children   []*Node
}

type nodeKey struct {
	parent *Node
	row    *Row
}

// Self is the time that is in none of its children.
func (n *Node) Self() model.Nanos {
	self := n.Time
	for _, child := range n.Children {
		self -= child.Time
	}
	return self
}

func (s *Summary) addPaths(paths []model.Path, rowOf func(model.RegionID) *Row) {
	nodes := append(make([]*Node, 0, len(paths)), s.Tree, nil)
	for _, path := range paths[min(len(paths), int(model.FirstPath)):] {
		node := s.child(nodes[path.Caller], rowOf(path.Region))
		if nodes = append(nodes, node); node != nil {
			node.Calls, node.Time, node.Wait = node.Calls+path.Calls, node.Time+path.Time, node.Wait+path.Wait
		}
	}
}

// child returns nil once the tree is full.
func (s *Summary) child(parent *Node, row *Row) *Node {
	key := nodeKey{parent, row}
	if s.nodes[key] == nil {
		if parent == nil || len(s.nodes) >= model.MaxPaths {
			s.TreeCut = true
			return nil
		}
		s.nodes[key] = &Node{Row: row}
		parent.Children = append(parent.Children, s.nodes[key])
	}
	return s.nodes[key]
}

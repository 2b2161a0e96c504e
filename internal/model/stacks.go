package model

import "iter"

// Names that stand in for a function's.
const (
	Unknown   = "<unknown>"
	Startup   = "<startup>"        // loading a program, and its libraries' constructors
	Probe     = "<holdup>"         // loading and starting holdup's own probe
	Preempted = "<preempted>"      // whatever had the core of a thread that was ready to run
	Generated = "<generated code>" // in no file, such as a JIT compiler's output
)

// IsNotTheProgram reports whether a function's name stands for time that no change to the program would save.
func IsNotTheProgram(function string) bool { return function == Probe || function == Preempted }

// Frame is one place in the code.
type Frame struct {
	Function, File, Module string
	Line                   int
	// Python says that it is a line of Python code, and not of native code.
	Python bool
}

// FrameID names a frame of Stacks.
type FrameID int32

// Function identifies a function across stacks and processes.
type Function struct{ Name, Module string }

// StackID names a stack. In one Stacks, equal stacks have equal ids.
type StackID int32

// UnknownStack has one unknown frame. As a caller, it means that there is none.
const UnknownStack StackID = 0

// Stacks is a set of call stacks, stored as a tree: each is a frame on top of its caller's stack.
//
// A system frame is one in libc, a runtime or a standard library. A stack's site is its innermost other frame, which
// is where reports show it.
type Stacks struct {
	frames   []frameInfo
	frameIDs map[Frame]FrameID
	nodes    []stackNode
	nodeIDs  map[stackKey]StackID
	copies   map[scopedKey]StackID
}

type frameInfo struct {
	Frame
	traits
}

type stackKey struct {
	frame  FrameID
	caller StackID
	mode   Mode
}

type stackNode struct {
	stackKey
	// site is the stack that ends at the site, or UnknownStack if all frames are system frames.
	site StackID
	// callee is the system frame that the site called, or 0.
	callee FrameID
	// inLock says that the stack is inside a function that takes a lock.
	inLock    bool
	depth     uint16
	scopedKey // zero unless it is a scoped copy
	// lastCopy is the scoped copy that was last asked for, which usually saves a search.
	lastCopy StackID
}

func newStacks() *Stacks {
	return &Stacks{
		frames: []frameInfo{{Frame: Frame{Function: Unknown}}}, frameIDs: map[Frame]FrameID{},
		nodes: []stackNode{{}}, nodeIDs: map[stackKey]StackID{},
	}
}

// InternFrame returns a frame's id, and adds the frame if it is new.
func (s *Stacks) InternFrame(frame Frame) FrameID {
	id, known := s.frameIDs[frame]
	if !known {
		id = FrameID(len(s.frames))
		s.frameIDs[frame] = id
		s.frames = append(s.frames, frameInfo{frame, traitsOf(frame)})
	}
	return id
}

// Push returns the stack in which caller calls a frame, and adds it if it is new.
func (s *Stacks) Push(caller StackID, id FrameID) StackID {
	key := stackKey{frame: id, caller: caller}
	stack, known := s.nodeIDs[key]
	if known {
		return stack
	}
	stack = StackID(len(s.nodes))
	frame, above := &s.frames[id], s.nodes[caller]
	node := stackNode{stackKey: key, site: stack, depth: above.depth + 1, inLock: frame.lock || above.inLock && frame.system}
	if frame.standing == 0 || frame.standing < s.frames[s.nodes[above.site].frame].standing {
		node.site, node.callee = above.site, above.callee
		if above.site == caller {
			node.callee = id
		}
		if frame.launchStub {
			node.site = s.launchSite(above.site, frame.Function)
		}
	} else if above.inLock && frame.Module == s.frames[above.frame].Module {
		node.inLock = true // a third-party lock goes to sleep in further frames of its own library
	}
	s.nodes = append(s.nodes, node)
	s.nodeIDs[key] = stack
	return stack
}

// Find returns the stack whose one frame has a stand-in name and no module, or UnknownStack if there is none.
func (s *Stacks) Find(name string) StackID {
	if frame, known := s.frameIDs[Frame{Function: name}]; known {
		return s.nodeIDs[stackKey{frame: frame}]
	}
	return UnknownStack
}

// StandIn returns the stack that Find looks for, and adds it if it is new.
func (s *Stacks) StandIn(name string) StackID {
	return s.Push(UnknownStack, s.InternFrame(Frame{Function: name}))
}

// Leaf returns a stack's innermost frame.
func (s *Stacks) Leaf(stack StackID) Frame { return s.frames[s.nodes[stack].frame].Frame }

// Caller returns the stack without its innermost frame, or UnknownStack if it has no other.
func (s *Stacks) Caller(stack StackID) StackID { return s.nodes[stack].caller }

// Len counts the stacks, whose ids are all less.
func (s *Stacks) Len() int { return len(s.nodes) }

// Depth counts a stack's frames.
func (s *Stacks) Depth(stack StackID) int { return int(s.nodes[stack].depth) }

// Site returns the frame that a stack is reported by: the innermost that is no system frame. If they all are, it is
// the innermost. Python frames come before native ones, and the user's before those of packages.
func (s *Stacks) Site(stack StackID) Frame {
	if site := s.nodes[stack].site; site != UnknownStack {
		stack = site
	}
	return s.frames[s.nodes[stack].frame].Frame
}

// AtSite returns a stack without the system frames that its site has called, unless it has no other.
func (s *Stacks) AtSite(stack StackID) StackID {
	if site := s.nodes[stack].site; site != UnknownStack {
		return site
	}
	return stack
}

// HasUserFrame reports whether Site is the user's code.
func (s *Stacks) HasUserFrame(stack StackID) bool { return s.nodes[stack].site != UnknownStack }

// Function returns the function of a stack's site.
func (s *Stacks) Function(stack StackID) Function {
	site := s.Site(stack)
	return Function{site.Function, site.Module}
}

// Callee returns the function of another module that a stack's site is calling, or "". For a Python site, see Native
// and PythonCallee.
func (s *Stacks) Callee(stack StackID) string {
	if s.Site(stack).Python {
		return ""
	}
	if node := s.nodes[stack]; node.site != UnknownStack && node.callee != 0 && s.frames[node.callee].Module != s.Site(stack).Module {
		return s.frames[node.callee].Function
	}
	return ""
}

// InLock reports whether a stack is inside a function that takes a lock, such as that of Rust's Mutex.
func (s *Stacks) InLock(stack StackID) bool { return s.nodes[stack].inLock }

// InLibcLock reports whether a stack is contending for one of libc's private locks, such as rand's or malloc's.
func (s *Stacks) InLibcLock(stack StackID) bool { return s.frames[s.nodes[stack].frame].libcLock }

// Frames yields a stack's frames, innermost first, and whether each is a system frame.
func (s *Stacks) Frames(stack StackID) iter.Seq2[Frame, bool] {
	return func(yield func(Frame, bool) bool) {
		for at := stack; at != UnknownStack; at = s.nodes[at].caller {
			if frame := &s.frames[s.nodes[at].frame]; !yield(frame.Frame, frame.system) {
				return
			}
		}
	}
}

// Distinct yields each frame of any stack once.
func (s *Stacks) Distinct() iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		for _, frame := range s.frames {
			if !yield(frame.Frame) {
				return
			}
		}
	}
}

package model

import (
	"slices"

	"holdup/internal/format"
	"holdup/internal/symbol"
)

// PythonFrame returns the frame of a line of Python code.
func PythonFrame(function, file string, line uint64) Frame {
	module, _ := symbol.PythonModule(file)
	return Frame{Function: function, File: file, Module: module, Line: int(line), Python: true}
}

// MarkImport puts a frame for the import statement on a stack that is about to call importlib, unless the stack is
// reported by an import already. So one row has all that libraries do while they load.
func (s *Stacks) MarkImport(stack StackID, callee FrameID) StackID {
	if !s.frames[callee].imports || s.Site(stack).Function == symbol.PythonImport {
		return stack
	}
	mark := Frame{Function: symbol.PythonImport, Module: "importlib", Python: true}
	if site := s.frames[s.nodes[s.nodes[stack].site].frame]; site.Python && !site.system {
		mark.File, mark.Line = site.File, site.Line
	}
	return s.Push(stack, s.InternFrame(mark))
}

// HasPython reports whether any stack has a Python frame.
func (s *Stacks) HasPython() bool {
	return slices.ContainsFunc(s.frames, func(frame frameInfo) bool { return frame.Python })
}

// Native returns the native function that a stack's innermost Python frame is calling, such as zlib's deflate. That
// is where the stack enters its innermost library, or else where it enters libc. It is the zero Frame if the stack
// has no Python frame, or ends in the interpreter.
func (s *Stacks) Native(stack StackID) Frame {
	if !s.Site(stack).Python {
		return Frame{}
	}
	var library, system Frame
	for frame, isSystem := range s.Frames(stack) {
		if frame.Python {
			break
		}
		named, entered := !symbol.Unnamed(frame.Function), library.Function != "" && !symbol.Unnamed(library.Function)
		switch {
		case symbol.IsPython(frame.Module, frame.Function):
		case isSystem:
			system = frame
		case named && frame.Module == library.Module, !entered:
			library = frame
		}
	}
	if library.Function != "" {
		return library
	}
	return system
}

// PythonCallee returns the Python function of a library's that a stack's site is calling, or the zero Frame. For an
// import, it is the code of the module that is imported.
func (s *Stacks) PythonCallee(stack StackID) (callee Frame) {
	site := s.nodes[stack].site
	importing := s.Site(stack).Function == symbol.PythonImport
	for depth, at := s.nodes[site].depth, stack; site != UnknownStack && s.nodes[at].depth > depth; at = s.nodes[at].caller {
		if frame := s.frames[s.nodes[at].frame].Frame; frame.Python && (!importing || frame.Function == "<module>") {
			callee = frame
		}
	}
	return callee
}

// pythonWait is a function of the standard library that waits on a plainer thing, and what to call that wait.
type pythonWait struct {
	kind format.WaitKind
	// onLock says that it also waits on a Lock, which it uses as a signal. Other functions take locks as locks.
	onLock bool
}

var pythonWaits = map[Function]pythonWait{
	{"Event.wait", "threading.py"}:                      {format.WaitEvent, false},
	{"Semaphore.acquire", "threading.py"}:               {format.WaitSemaphore, false},
	{"Thread.join", "threading.py"}:                     {format.WaitThreadJoin, true},
	{"_shutdown", "threading.py"}:                       {format.WaitThreadJoin, true},
	{"Queue.get", "queue.py"}:                           {format.WaitQueue, false},
	{"Queue.put", "queue.py"}:                           {format.WaitQueue, false},
	{"Queue.join", "queue.py"}:                          {format.WaitQueue, false},
	{"Future.result", "concurrent/futures/_base.py"}:    {format.WaitFuture, false},
	{"Future.exception", "concurrent/futures/_base.py"}: {format.WaitFuture, false},
	{"as_completed", "concurrent/futures/_base.py"}:     {format.WaitFuture, false},
	{"wait", "concurrent/futures/_base.py"}:             {format.WaitFuture, false},
	{"ApplyResult.wait", "multiprocessing/pool.py"}:     {format.WaitFuture, false},
	{"IMapIterator.next", "multiprocessing/pool.py"}:    {format.WaitFuture, false},
	// One reader holds the lock while it waits for an item, so the others wait for items too. A queue of
	// one place counts it with a lock.
	{"Queue.get", "multiprocessing/queues.py"}:           {format.WaitProcessQueue, true},
	{"SimpleQueue.get", "multiprocessing/queues.py"}:     {format.WaitProcessQueue, true},
	{"Queue.put", "multiprocessing/queues.py"}:           {format.WaitProcessQueue, true},
	{"Queue._feed", "multiprocessing/queues.py"}:         {format.WaitProcessQueue, false},
	{"JoinableQueue.put", "multiprocessing/queues.py"}:   {format.WaitProcessQueue, true},
	{"JoinableQueue.join", "multiprocessing/queues.py"}:  {format.WaitProcessQueue, false},
	{"Condition.wait", "multiprocessing/synchronize.py"}: {format.WaitCondition, false},
	{"Event.wait", "multiprocessing/synchronize.py"}:     {format.WaitEvent, false},
}

func pythonTraits(frame Frame) traits {
	origin := symbol.PythonOriginOf(frame.Function, frame.File)
	t := traits{system: origin < symbol.PythonPackage, standing: nativeStanding + 1 + uint8(origin)}
	if t.system {
		t.wait = pythonWaits[Function{frame.Function, frame.Module}]
		t.imports = frame.Function == "_find_and_load" && frame.Module == "importlib/_bootstrap.py"
	}
	return t
}

// PythonKind returns what Python calls a wait. The probe sees only the object that the thread blocks on, and a
// Queue, say, blocks on a Condition. So the outermost of the standard library's functions around the wait decides.
func (s *Stacks) PythonKind(kind format.WaitKind, stack StackID) format.WaitKind {
	onLock := kind == format.WaitLock || kind == format.WaitProcessLock
	if !onLock && kind != format.WaitCondition && kind != format.WaitSemaphore || !s.Site(stack).Python {
		return kind
	}
	for at := stack; at != UnknownStack; at = s.nodes[at].caller {
		frame := &s.frames[s.nodes[at].frame]
		// A forked worker's stack goes on with whatever its parent was doing.
		if frame.Python && (!frame.system || frame.Module == "multiprocessing/process.py") {
			break
		}
		if frame.wait.kind != format.WaitWork && (frame.wait.onLock || !onLock) {
			kind = frame.wait.kind
		}
	}
	return kind
}

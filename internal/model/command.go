package model

import "slices"

// CommandID is a command's place in Trace.Commands. 0 stands for none.
type CommandID int32

// Command is what a user would call one step of a run, such as "gcc -O2 -c big.c". It takes in the processes that it
// forks, and the programs that only serve it, such as cc1.
type Command struct {
	// Line is the command as it was typed. It is empty for the entry that stands for all short commands of a Program.
	Line string
	// Program is the name that it was started by.
	Program string
	// Parent is the command that started it.
	Parent CommandID
	// Interval is from the start of its first process to the end of its last.
	Interval
	// Compiler says that it runs a compiler or linker, whose own functions say nothing to its user.
	Compiler bool
	// Parallel says that it has several threads, or forks copies of itself.
	Parallel bool
}

// Command returns the command that a stack was taken in. Only those of samples, blocked calls and
// the starts of processes have one, and none has if the run had only one command.
func (s *Stacks) Command(stack StackID) CommandID { return s.nodes[stack].command }

// InCommand returns a stack's copy for a command, and adds it if it is new. Like a scoped copy, it has the same frames.
func (s *Stacks) InCommand(stack StackID, command CommandID) StackID {
	key := scopedKey{s.Plain(stack), s.Scope(stack), command}
	copied, known := s.copies[key]
	if !known {
		copied = s.addCopy(key)
	}
	return copied
}

// Callers returns a stack's site and the frames that led to it, outermost first, by appending them to a list. It leaves
// out system frames, and under Python all that is less the user's own than the site.
func (s *Stacks) Callers(stack StackID, frames []FrameID) []FrameID {
	site := s.nodes[stack].site
	if site == UnknownStack {
		return append(frames, s.nodes[stack].frame)
	}
	start, standing := len(frames), s.frames[s.nodes[site].frame].standing
	for ; site != UnknownStack && s.frames[s.nodes[site].frame].standing == standing; site = s.nodes[s.nodes[site].caller].site {
		frames = append(frames, s.nodes[site].frame)
	}
	slices.Reverse(frames[start:])
	return frames
}

// Frame returns the frame with an id.
func (s *Stacks) Frame(id FrameID) Frame { return s.frames[id].Frame }

// CommandChain returns the commands that led to one, outermost first, and then that one. It is empty for 0.
func (t *Trace) CommandChain(id CommandID) (chain []CommandID) {
	// Equal commands are one, so a command may seem to have started itself.
	for ; id != 0 && !slices.Contains(chain, id); id = t.Commands[id].Parent {
		chain = append(chain, id)
	}
	slices.Reverse(chain)
	return chain
}

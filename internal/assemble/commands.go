package assemble

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"holdup/internal/human"
	"holdup/internal/model"
)

// mostCommands is how many commands are told apart, the longest first. Each needs its own copy of its stacks, so the
// thousands of short steps of a build share one for each program.
const mostCommands = 200

// compilerDriver matches programs that run other programs to compile or link, with a target or a version in their names.
var compilerDriver = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\w[\w.-]*-)?(cc|c\+\+|gcc|g\+\+|gfortran|clang|clang\+\+|flang|nvcc|hipcc|icx|icpx|ifx|rustc|` +
		`mpi(cc|cxx|c\+\+|f90|fort)|s?ccache|collect2|lto-wrapper)(-[\d.]+)?$`)
})

// step is a command with what is known of its processes.
type step struct {
	model.Command
	parent *step
	// time is the sum of its processes' lives.
	time model.Nanos
	id   model.CommandID
}

// image is what a process image passes on to those that it starts.
type image struct {
	*step
	// delegates says that the programs it starts belong to its own command.
	delegates bool
}

// labelCommands finds the commands of a run that has several, and gives each its own copies of its stacks. Whatever is
// charged to code is thereby charged to a command.
func labelCommands(t *model.Trace) {
	steps, images := findSteps(t)
	if len(steps) < 2 {
		return
	}
	t.Commands = make([]model.Command, 1)
	slices.SortStableFunc(steps, func(a, b *step) int { return cmp.Compare(b.time, a.time) })
	byProgram := map[string]model.CommandID{}
	for place, s := range steps {
		if place >= mostCommands {
			s.Line = ""
		}
		if s.Line == "" {
			s.id = byProgram[s.Program]
		}
		if s.id == 0 {
			s.id = model.CommandID(len(t.Commands))
			t.Commands = append(t.Commands, s.Command)
		}
		if s.Line == "" {
			byProgram[s.Program] = s.id
		}
	}
	for _, s := range steps {
		if s.parent != nil && s.parent.Line != "" {
			t.Commands[s.id].Parent = s.parent.id
		}
	}
	for _, p := range t.Processes {
		own := slices.Clone(p.Translation.Stacks)
		for local, stack := range own {
			if stack != model.UnknownStack {
				own[local] = t.Stacks.InCommand(stack, images[p].id)
			}
		}
		p.Translation.CommandStacks = own
		// The time that it takes to start a process is charged to this stack.
		if main := p.Threads[0]; main.CreateStack != model.UnknownStack {
			main.CreateStack = t.Stacks.InCommand(main.CreateStack, images[p].id)
		}
	}
}

// findSteps groups processes, which are in the order of their starts, into commands. Equal commands are one.
func findSteps(t *model.Trace) (steps []*step, images map[*model.Process]image) {
	images = make(map[*model.Process]image, len(t.Processes))
	byLine := map[[2]string]*step{}
	for _, p := range t.Processes {
		var parent image
		if creator := p.Threads[0].Creator; creator != nil {
			parent = images[creator.Process]
		}
		own := parent
		if !p.Forked || parent.step == nil {
			command, isScript := commandOf(p)
			own.delegates = isScript || command.Compiler
			if key := [2]string{command.Program, command.Line}; !parent.delegates {
				if byLine[key] == nil {
					byLine[key] = &step{Command: command, parent: parent.step}
					steps = append(steps, byLine[key])
				}
				own.step = byLine[key]
			}
			own.Compiler = own.Compiler || command.Compiler
		}
		own.Parallel = own.Parallel || len(p.Threads) > 1 || p.World != nil || p.Forked && !parent.delegates
		own.time += p.Length()
		own.End = max(own.End, p.End)
		images[p] = own
	}
	return steps, images
}

// commandOf describes the command that a process was started by. For `sh -c 'xz <a >b'` that is the script, if it runs
// just one program.
func commandOf(p *model.Process) (command model.Command, isScript bool) {
	command.Program, command.Begin = p.Name(), p.Begin
	if p.World != nil {
		return command, false // Ranks may all have different arguments.
	}
	if command.Line = human.ShellLine(p.Command); strings.Join(p.Command, "") == "" {
		command.Line = command.Program
	}
	if len(p.Command) == 3 && p.Command[1] == "-c" && slices.Contains([]string{"sh", "bash", "dash"}, command.Program) {
		words := strings.Fields(p.Command[2])
		if len(words) > 0 && !strings.Contains(words[0], "=") && !strings.ContainsAny(p.Command[2], ";&|(`\n") {
			command.Line, command.Program, isScript = strings.Join(words, " "), filepath.Base(words[0]), true
		}
	}
	command.Compiler = compilerDriver().MatchString(command.Program)
	return command, isScript
}

package part

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"holdup/internal/human"
	"holdup/internal/model"
)

// Choice is the processes and threads to report on.
type Choice struct{ Processes, Threads List }

// All returns a choice that keeps every thread, until its fields are set.
func All() *Choice {
	return &Choice{Processes: List{takesNames: true}, Threads: List{takesNames: true}}
}

// Choose finds the threads in a trace.
func (c *Choice) Choose(trace *model.Trace) ([]*model.Thread, error) {
	threads, err := c.Processes.keep(trace.Threads, processMatcher(trace))
	if err != nil {
		return nil, fmt.Errorf("%w process of the trace: give --process a pid, a part of a command, or one of %s", err, programs(trace))
	}
	exactly := threadMatcher(trace, threads)
	threads, err = c.Threads.keep(threads, func(item listItem, thread *model.Thread) bool {
		return exactly(item, thread) || item.isName && (fits(item.text, thread.Name) || fits(item.text, trace.Stacks.Site(thread.Entry).Function))
	})
	if err != nil {
		return nil, fmt.Errorf("%w thread to report on: give --thread a number, tid, name or start routine, as `holdup report --threads` lists them", err)
	}
	return threads, nil
}

// Flags returns the flags that make the choice, each with a space before it, as a shell takes them.
func (c *Choice) Flags() (flags string) {
	for _, item := range c.Processes.items {
		flags += " --process " + human.ShellWord(item.text)
	}
	for _, item := range c.Threads.items {
		flags += " --thread " + human.ShellWord(item.text)
	}
	return flags
}

// processMatcher takes a text for a part of a command only if no program has that name. Otherwise `--process app` would also
// keep the shell of `sh -c ./app`.
func processMatcher(trace *model.Trace) func(listItem, *model.Thread) bool {
	isCalled := func(p *model.Process, name string) bool {
		return fits(name, p.Name()) || fits(name, filepath.Base(p.Executable)) || len(p.Command) > 0 && p.Command[0] == name
	}
	isProgram := map[string]bool{}
	return func(item listItem, thread *model.Thread) bool {
		if !item.isName {
			return item.has(thread.Process.PID)
		}
		if _, known := isProgram[item.text]; !known {
			isProgram[item.text] = slices.ContainsFunc(trace.Processes, func(p *model.Process) bool { return isCalled(p, item.text) })
		}
		if isProgram[item.text] {
			return isCalled(thread.Process, item.text)
		}
		return strings.Contains(strings.Join(thread.Process.Command, " "), item.text)
	}
}

// fits reports whether a name is a pattern's own text, or matches it as a shell's file names do.
func fits(pattern, name string) bool {
	matches, _ := path.Match(pattern, name) // A malformed pattern is just a name.
	return matches || pattern == name
}

// programs lists the first few names of a trace's processes.
func programs(trace *model.Trace) string {
	const most = 8
	var names []string
	for _, p := range trace.Processes {
		if name := human.ShellWord(p.Name()); len(names) < most && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

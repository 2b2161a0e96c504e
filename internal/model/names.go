package model

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
)

// These are the names that people see. They are as the program gave them, and so may hold any bytes. Most are made
// anew at each call, so a caller that needs many should keep them by id.

// Name returns the program's file name.
func (p *ProcessFacts) Name() string {
	if len(p.Command) > 0 && p.Command[0] != "" {
		return filepath.Base(p.Command[0])
	}
	if p.Executable != "" {
		return filepath.Base(p.Executable)
	}
	return "process " + strconv.Itoa(p.PID)
}

// Label returns the program's name with its rank, such as "app" or "rank 3 (app)".
func (p *Process) Label() string {
	if p.World != nil {
		return fmt.Sprintf("rank %d (%s)", p.Rank, p.Name())
	}
	return p.Name()
}

// ThreadName returns the thread's own name, or else "main", its start routine or its number.
func (t *Trace) ThreadName(thread *Thread) string {
	if thread.Name != "" {
		return thread.Name
	}
	if thread == thread.Process.Threads[0] {
		return "main"
	}
	if routine := t.Stacks.Site(thread.Entry).Function; routine != "" && !strings.HasPrefix(routine, "<") {
		return routine
	}
	return fmt.Sprint("thread ", thread.Number)
}

// ThreadRole returns what tells a thread from the others of its process. That is its own name, or its start routine if
// it only inherited the main thread's name.
func (t *Trace) ThreadRole(thread *Thread) string {
	main := thread.Process.Threads[0]
	inherited := thread.Name == "" || thread.Name == main.Name || thread.Name == thread.Process.Name()
	if inherited && thread != main && t.Stacks.HasUserFrame(thread.Entry) {
		return t.Stacks.Site(thread.Entry).Function
	}
	return cmp.Or(thread.Name, thread.Process.Name())
}

// ThreadLabel tells a thread from all others, as in "worker 4243 of rank 3 (app)".
func (t *Trace) ThreadLabel(id ThreadID) string {
	thread := t.Threads[id]
	if thread.IsStream() {
		return fmt.Sprintf("%s of %s", thread.Name, thread.Process.Label())
	}
	return fmt.Sprintf("%s %d of %s", t.ThreadName(thread), thread.TID, thread.Process.Label())
}

// SiteName returns a stack's site, such as "refine mesh.c:212".
func (t *Trace) SiteName(stack StackID) string {
	site := t.Stacks.Site(stack)
	if site.Line == 0 {
		return site.Function
	}
	return fmt.Sprintf("%s %s:%d", site.Function, filepath.Base(site.File), site.Line)
}

// ObjectName returns a variable's name, an address, or such as "group 3 of 8 ranks". It is empty for 0.
func (t *Trace) ObjectName(id ObjectID) string {
	if id == 0 {
		return ""
	}
	object := &t.Objects[id]
	if object.Communicator != nil {
		return fmt.Sprintf("group %d of %d ranks", id, object.Communicator.Size())
	}
	return cmp.Or(object.Variable, fmt.Sprintf("%#x", object.Address))
}

// SourceName returns the name that an object has in the source code, or "". For the lock that a compiler makes for a
// named critical section, that is the section's name.
func (o *Object) SourceName() string {
	name, isCritical := strings.CutPrefix(o.Variable, ".gomp_critical_user_")
	if isCritical {
		name, _, _ = strings.Cut(name, ".var")
	}
	return name
}

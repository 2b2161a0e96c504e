package playback

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"holdup/internal/model"
)

// Names are as the program gave them, and may hold any bytes. Making one allocates, so keep it by its ids.

// ProcessName is such as "app" or "rank 3 (app)".
func ProcessName(p *model.Process) string {
	if p.World != nil {
		return fmt.Sprintf("rank %d (%s)", p.Rank, p.Name())
	}
	return p.Name()
}

// ThreadName is the thread's label or name, or else "main", its start routine or its number.
func ThreadName(trace *model.Trace, thread *model.Thread) string {
	if thread.Name != "" {
		return thread.Name
	}
	if thread == thread.Process.Threads[0] {
		return "main"
	}
	if routine := trace.Stacks.Site(thread.Entry).Function; routine != "" && !strings.HasPrefix(routine, "<") {
		return routine
	}
	return fmt.Sprint("thread ", thread.Number)
}

// ThreadLabel tells a thread from all others, as in "worker 4243 of rank 3 (app)".
func ThreadLabel(trace *model.Trace, id model.ThreadID) string {
	thread := trace.Threads[id]
	return fmt.Sprintf("%s %d of %s", ThreadName(trace, thread), thread.TID, ProcessName(thread.Process))
}

// SiteName is such as "refine mesh.c:212".
func SiteName(trace *model.Trace, stack model.StackID) string {
	site := trace.Stacks.Site(stack)
	if site.Line == 0 {
		return site.Function
	}
	return fmt.Sprintf("%s %s:%d", site.Function, filepath.Base(site.File), site.Line)
}

// ObjectName is a variable's name, an address, or such as "group 3 of 8 ranks". It is empty for 0.
func ObjectName(trace *model.Trace, id model.ObjectID) string {
	if id == 0 {
		return ""
	}
	object := &trace.Objects[id]
	if object.Communicator != nil {
		return fmt.Sprintf("group %d of %d ranks", id, object.Communicator.Size())
	}
	return cmp.Or(object.Variable, fmt.Sprintf("%#x", object.Address))
}

// WaitKey is equal for waits with one name.
type WaitKey uint64

// WaitKey returns the key to keep a WaitName by.
func (e *Event) WaitKey() WaitKey {
	if e.Name != 0 {
		return WaitKey(e.Name) << 8
	}
	return WaitKey(e.Object)<<8 | WaitKey(e.Wait)
}

// WaitName is such as "MPI_Recv", "mutex cache_lock" or "sleep". Only a variable's name follows the kind.
func WaitName(trace *model.Trace, e *Event) string {
	if e.Name != 0 {
		return trace.Names[e.Name]
	}
	if variable := trace.Objects[e.Object].Variable; variable != "" {
		return e.Wait.String() + " " + variable
	}
	return e.Wait.String()
}

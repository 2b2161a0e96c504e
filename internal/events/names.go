package events

import (
	"strings"

	"holdup/internal/model"
)

// WaitKey stands for the name of a wait, and is cheaper to compare.
type WaitKey uint64

// WaitKey returns a key under which the WaitName of a wait can be cached.
func (e *Event) WaitKey() WaitKey {
	if e.Name != 0 {
		return WaitKey(e.Name) << 8
	}
	return WaitKey(e.Object)<<8 | WaitKey(e.Wait)
}

// WaitName returns the name of a wait's call, such as "MPI_Recv". Any other wait has its kind, followed by the name of its
// object if that is a variable: "sleep", or "mutex cache_lock".
func WaitName(trace *model.Trace, e *Event) string {
	if e.Name != 0 {
		return trace.Names[e.Name]
	}
	if variable := trace.Objects[e.Object].Variable; variable != "" {
		if strings.HasPrefix(variable, e.Wait.String()+":") { // The kernel's name for a pipe or socket has the kind in it.
			return variable
		}
		return e.Wait.String() + " " + variable
	}
	return e.Wait.String()
}

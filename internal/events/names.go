package events

import "holdup/internal/model"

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

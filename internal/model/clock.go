package model

// Clock is a clock that some processes share, usually a host's, with the line that maps it to the trace's first clock.
type Clock struct {
	// ID begins with the kernel's boot id, if the probe could read it.
	ID string
	// Number is its place in Trace.Clocks.
	Number    int
	Processes []*Process
	// Offset is what to add to its reading at the time Anchor.
	Anchor, Offset Nanos
	// Drift is how much the offset grows in a unit of time.
	Drift float64
}

// At turns one of its readings into the first clock's.
func (c *Clock) At(time Nanos) Nanos {
	if c.Drift == 0 {
		return time + c.Offset
	}
	return time + c.Offset + Nanos(c.Drift*float64(time-c.Anchor))
}

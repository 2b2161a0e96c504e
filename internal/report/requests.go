package report

// Requests is the part of a server's run in which it answered requests from outside.
type Requests struct {
	// From is when the first came, and Seconds how long it was until the last had been answered.
	From    float64 `json:"from_seconds"`
	Seconds float64 `json:"seconds"`
	// CoreSeconds is the time spent on them: the core time that was used or lost meanwhile.
	CoreSeconds float64 `json:"core_seconds"`
	// FullLoad is how long they take if the next is always there already. It is 0 if nothing was replayed.
	FullLoad float64 `json:"full_load_seconds,omitempty"`
}

// CauseRequests is what a cause means for a server's requests.
type CauseRequests struct {
	// Share is its part of the time spent on them: waiting for its code, and running that meanwhile.
	Share float64 `json:"share"`
	// Throughput is how many times as many the server could answer a second once it is fixed. Only the leading causes have one.
	Throughput *float64 `json:"throughput,omitempty"`
}

// TakingTurns describes a lock that a server makes itself.
var TakingTurns = Kind{
	Happened: "Requests took turns: while one ran {code}, the others waited for it, as at a lock that the program makes itself.",
	Advice:   "Do the slow work before taking that lock or after releasing it, or spread the requests over more rows, keys or locks.",
}

// isGain is IsGain for the report's run. A replay under full load is less sure, so a server must gain a tenth.
func (r *Report) isGain(saving float64) bool {
	if r.Requests != nil && r.Requests.FullLoad > 0 {
		return saving >= r.Requests.FullLoad/10
	}
	return IsGain(saving, r.Wall)
}

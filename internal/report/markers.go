package report

// Markers is what only programs with another tool's markers have.
type Markers struct {
	UserMessages []UserMessages `json:"user_messages"`
}

// UserMessages sums up what the program says, through Extrae's API, that one task sent another.
type UserMessages struct {
	From     uint64 `json:"from"`
	To       uint64 `json:"to"`
	Messages int    `json:"messages"`
	Bytes    uint64 `json:"bytes"`
	// Mean and Longest are from a send to its receive. One that was declared first counts as 0.
	Mean              float64 `json:"mean_seconds"`
	Longest           float64 `json:"longest_seconds"`
	UnmatchedSends    int     `json:"unmatched_sends"`
	UnmatchedReceives int     `json:"unmatched_receives"`
}

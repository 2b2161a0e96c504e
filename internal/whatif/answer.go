// Package whatif says how long a recorded run would have taken after some changes. It finds what the
// user's names stand for, has the run replayed, and says when not to trust the result.
package whatif

// Schema is the version of the JSON answer.
const Schema = 1

// Answer is a prediction, and also the JSON. Its fields are a public contract. Times are seconds.
type Answer struct {
	Schema  int      `json:"schema"`
	Command []string `json:"command"`
	// Cores is how many the replay had, over all hosts.
	Cores     float64 `json:"cores"`
	Wall      float64 `json:"wall_seconds"`
	Predicted float64 `json:"predicted_wall_seconds"`
	// Low and High are the range of Predicted.
	Low  float64 `json:"predicted_low_seconds"`
	High float64 `json:"predicted_high_seconds"`
	// Saving is Wall less Predicted. UpperBound says that the real one may well be smaller than the range allows, and that
	// nothing in the trace suggests a larger one.
	Saving     float64 `json:"saving_seconds"`
	UpperBound bool    `json:"upper_bound"`
	// Unpredictable says that Predicted is of no use, since the trace leaves most of the run open. The range still holds.
	Unpredictable bool     `json:"unpredictable"`
	Changes       []Change `json:"changes"`
	Caveats       []Caveat `json:"caveats"`
	// Requests is absent unless the program answered requests from outside.
	Requests *Requests `json:"requests,omitempty"`
}

// Change is one of the changes, with what it was found to cover.
type Change struct {
	// Kind is cut, balance, no-lock, no-spin, remove or ideal-network.
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Percent is that of a cut, and Samples how many fell in its code.
	Percent float64 `json:"percent"`
	Samples int     `json:"samples"`
	// Seconds is the recorded time that it concerns, summed over threads: in the code, waiting at the
	// barrier, lock or spin loop, or in transfer.
	Seconds float64 `json:"seconds"`
}

// Two kinds of caveat.
const (
	FewSamples  = "few-samples"  // a cut's own time is uncertain
	UnseenCause = "unseen-cause" // waits without a known cause may have been for the changed code
)

// Caveat is a reason not to trust the prediction.
type Caveat struct {
	Kind string `json:"kind"`
	// Text says it in words that may change.
	Text string `json:"text"`
}

package report

import "holdup/internal/format"

// TooFewThreads is the note of serial code that runs while the program has other threads.
const TooFewThreads = "too few threads have work"

// LateKinds are the kinds of blame in which one rank came later than another.
var LateKinds = []string{
	format.WaitLateSender.String(), format.WaitLateReceiver.String(), format.WaitCollective.String(), format.WaitFinalize.String(),
}

package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"holdup/internal/format"
	"holdup/internal/human"
)

// TooFewThreads is the note of serial code that runs while the program has other threads.
const TooFewThreads = "too few threads have work"

// LateKinds are the kinds of blame in which one rank came later than another.
var LateKinds = []string{
	format.WaitLateSender.String(), format.WaitLateReceiver.String(), format.WaitCollective.String(), format.WaitFinalize.String(),
}

// NoteFigures are the numbers that a blame row's note quotes. They stay numbers until the report is
// finished, so that the rows of several folds can be added up.
type NoteFigures struct {
	// LastArrivals counts a barrier's rounds by the thread that came last, such as "thread 2 of rank 1".
	LastArrivals map[string]int `json:"last_arrivals,omitempty"`
	// Lateness is set if the code made ranks wait.
	Lateness *Lateness `json:"lateness,omitempty"`
}

// Lateness compares the time that a row's Ranks spent in its code with the median over all ranks.
// If the row has no Ranks, the late rank varied.
type Lateness struct {
	Seconds float64 `json:"seconds"`
	Median  float64 `json:"median_seconds"`
}

// JoinNotes makes one note of the parts that are not empty.
func JoinNotes(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

// JoinSentences makes one paragraph of the sentences that are not empty.
func JoinSentences(sentences ...string) string {
	return strings.Join(slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" }), " ")
}

// Sentence gives a phrase a capital letter and a full stop. An empty one stays empty.
func Sentence(phrase string) string {
	if phrase == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(phrase)
	return string(unicode.ToUpper(first)) + phrase[size:] + "."
}

// Finish writes each note's figures into its text, and removes what only adding up needs.
func (r *Report) Finish() {
	r.finishCauses()
	for i := range r.Blame {
		row := &r.Blame[i]
		row.Note = JoinNotes(row.lateRanks(), row.Note, row.Figures.lastArrival("arrives"))
		row.Figures = NoteFigures{}
	}
	if r.GPU != nil {
		r.GPU.finish()
	}
	for i := range r.Objects {
		r.Objects[i].Histogram = nil
	}
	for i := range r.Tasks {
		r.Tasks[i].Histogram = nil
	}
	for i := range r.Regions {
		r.Regions[i].Histogram = nil
	}
}

func (b *Blame) lateRanks() string {
	late := b.Figures.Lateness
	switch {
	case late == nil:
		return ""
	case len(b.Ranks) == 0:
		return "the late rank varies"
	}
	return fmt.Sprintf("%s: %s against a median of %s", human.Ranks(b.Ranks), human.Seconds(late.Seconds), human.Seconds(late.Median))
}

func (f NoteFigures) lastArrival(verb string) string {
	counts := f.LastArrivals
	var last string
	var rounds int
	for _, thread := range slices.Sorted(maps.Keys(counts)) {
		rounds += counts[thread]
		if counts[thread] > counts[last] {
			last = thread
		}
	}
	if rounds <= 0 {
		return ""
	}
	return fmt.Sprintf("%s %s last in %.0f%% of %s", last, verb, 100*float64(counts[last])/float64(rounds), human.Plural(rounds, "round"))
}

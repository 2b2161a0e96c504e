package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"holdup/internal/human"
	"holdup/internal/model"
)

// Cause is one thing to fix: a function with all that it calls, a command, or a lock that is held across a wait.
// Causes do not overlap, so their lost times add up to no more than the report's.
type Cause struct {
	// Name is what the text shows, and what whatif takes: "refine_mesh", "xfree called from flush" or "gcc -O2 -c big.c".
	Name string `json:"name"`
	// Code is the function, with a Caller if it is a helper. It is empty if the cause is a whole command.
	Code
	// Command is the one that ran the code, if the run had several.
	Command string `json:"command"`
	// Kind is that of most of its lost time.
	Kind string  `json:"kind"`
	Wait float64 `json:"wait_seconds"`
	Lost float64 `json:"lost_seconds"`
	// Saving is the run time that fixing it could save. Only the leading causes of a whole run have one.
	Saving *float64 `json:"saving_seconds,omitempty"`
	// Requests is absent unless the program answered requests from outside.
	Requests *CauseRequests `json:"requests,omitempty"`
	// Object names the lock, condition or barrier that was waited for most, if it has a name in the source.
	Object string `json:"object,omitempty"`
	// HeldAcross is set for a lock whose holder was itself waiting: to a kind of blocked call, AGPU or AnotherThread.
	HeldAcross string `json:"held_across,omitempty"`
	// Region is the instrumented region around the code, if it is in one.
	Region string `json:"region,omitempty"`
	// Ranks are those that spend clearly longer in it than the others, if it made ranks wait.
	Ranks []int `json:"ranks,omitempty"`
	// Note says what happened, and Advice what usually fixes that. Both are whole sentences, whose words may change.
	Note   string `json:"note"`
	Advice string `json:"advice"`
	// Rows lists the blame rows that it draws on, the largest part first. Only the leading few are listed.
	Rows []CausePart `json:"rows,omitempty"`
	// Figures are those that Finish adds to the note. A finished report has none.
	Figures NoteFigures `json:"figures,omitzero"`
}

// CausePart is the lost time that a cause has from the blame row with this function, module and kind.
type CausePart struct {
	Function string  `json:"function"`
	Module   string  `json:"module"`
	Kind     string  `json:"kind"`
	Lost     float64 `json:"lost_seconds"`
}

// IsUnknown reports whether the cause has neither code nor a command to show.
func (c *Cause) IsUnknown() bool { return c.Name == model.Unknown }

// mostCauses is how many causes a finished report lists.
const mostCauses = 12

// LeastLoss is the lost time that is too small to be a cause, beside all lost time and all core time that was not idle.
func LeastLoss(lost, busy float64) float64 { return max(lost/50, busy/200) }

// CauseKey is the same for the causes of two reports that are the same thing to fix.
type CauseKey struct {
	Function, Module, Command string
	Family                    Family
	Held                      bool
}

// Key identifies the cause. A function stays the same cause whichever command or caller it mostly had.
func (c *Cause) Key() CauseKey {
	key := CauseKey{Function: c.Function, Module: c.Module, Family: KindOf(c.Kind).Family, Held: c.HeldAcross != ""}
	if c.Function == "" {
		key.Command = cmp.Or(c.Command, c.Name)
	}
	return key
}

// FunctionName is the Name of a cause that is a function.
func (c *Cause) FunctionName() string {
	name := c.Function
	if c.Caller != "" {
		name += " called from " + c.Caller
	}
	switch lock := cmp.Or(c.Object, "a lock"); c.HeldAcross {
	case "":
		return name
	case AnotherThread, AGPU:
		return lock + " held while waiting for " + name
	default:
		return lock + " held across a wait in " + name
	}
}

// Label is the cause's name with its file and line, or else with its module.
func (c *Cause) Label() string {
	code := c.Code
	code.Caller = ""
	if place := code.Place(); place != "" {
		return c.Name + ", " + place
	}
	return c.Name
}

// CausesOf makes a cause of each blame row, for time whose stacks are gone.
func CausesOf(rows []Blame) []Cause {
	causes := []Cause{}
	for _, row := range rows {
		if row.Lost <= 0 {
			continue
		}
		words := KindOf(row.Kind)
		if row.Function == model.Unknown && words.Family != Family(row.Kind) {
			words = WithoutCode(words)
		}
		fill := strings.NewReplacer("{code}", "this code", "{object}", human.WithArticle(words.Noun))
		cause := Cause{
			Code: row.Code, Kind: row.Kind, Wait: row.Wait, Lost: row.Lost, Region: row.Region, Ranks: row.Ranks, Figures: row.Figures,
			Note: fill.Replace(words.Happened), Advice: fill.Replace(words.Advice), Rows: []CausePart{{row.Function, row.Module, row.Kind, row.Lost}},
		}
		cause.Name = cause.FunctionName()
		causes = append(causes, cause)
	}
	return causes
}

// finishCauses keeps the causes that matter, puts the best fix first, and writes each note's figures into its text.
func (r *Report) finishCauses() {
	least := LeastLoss(r.Lost, r.CoreSeconds-r.Idle)
	r.Causes = slices.DeleteFunc(r.Causes, func(c Cause) bool { return c.Lost <= least })
	r.Causes = r.bestFirst(r.Causes)
	r.Causes = r.Causes[:min(mostCauses, len(r.Causes))]
	for i := range r.Causes {
		c := &r.Causes[i]
		c.Note = JoinSentences(c.Note, c.lateRanks(), Sentence(c.Figures.lastArrival("arrived")))
		c.Figures = NoteFigures{}
	}
}

// IsGain reports whether a saving is more than a replay's error, which is about a fiftieth of the run.
func IsGain(saving, wall float64) bool { return saving >= wall/50 }

// bestFirst orders causes by the run time that their fixes save, and those that gain nothing by lost time. One that has no
// saving goes by lost time too, and passes a gain only if it lost twice as much.
func (r *Report) bestFirst(causes []Cause) []Cause {
	worth := func(c Cause) float64 {
		if c.Saving == nil || !r.isGain(*c.Saving) {
			return 0
		}
		return *c.Saving
	}
	slices.SortStableFunc(causes, func(a, b Cause) int { return cmp.Or(cmp.Compare(worth(b), worth(a)), cmp.Compare(b.Lost, a.Lost)) })
	for i, cause := range causes {
		at := i
		for cause.Saving == nil && at > 0 && causes[at-1].Lost*2 < cause.Lost {
			at--
		}
		copy(causes[at+1:i+1], causes[at:i])
		causes[at] = cause
	}
	return causes
}

func (c *Cause) lateRanks() string {
	switch late := c.Figures.Lateness; {
	case late == nil:
		return ""
	case len(c.Ranks) == 0:
		return "The late rank was not always the same."
	default:
		upTo := ""
		if len(c.Ranks) > 1 {
			upTo = "up to "
		}
		return Sentence(fmt.Sprintf("%s spent %s%s in it, against a median of %s", human.Ranks(c.Ranks), upTo, human.Seconds(late.Seconds), human.Seconds(late.Median)))
	}
}

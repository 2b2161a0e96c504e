package whatif

import (
	"fmt"
	"strings"

	"holdup/internal/human"
)

// Changes are what to suppose. With none, the prediction is the recorded time.
type Changes struct {
	Cuts []Cut
	// Balance names barriers, parallel regions and collectives, and NoLock locks, as the report does.
	Balance, NoLock []string
	// NoSpin names spin loops by their function or line.
	NoSpin []string
	// Remove names wasted CPU time, as KIND or KIND=FUNCTION.
	Remove       []string
	IdealNetwork bool
	// Cores is how many each host would have, or 0 for those that the run had.
	Cores float64
}

// Cut makes a function or region, and all that it calls, take a percentage less time.
type Cut struct {
	Name    string
	Percent float64
}

// ParseCut reads NAME=P%. The name may itself hold a "=", as C++ operators do.
func ParseCut(text string) (Cut, error) {
	at := strings.LastIndexByte(text, '=')
	name := strings.TrimSpace(text[:max(at, 0)])
	if name == "" {
		return Cut{}, fmt.Errorf("%q is not a valid --cut: write a function or region and how much less time it takes, as in solve=30%%", text)
	}
	percent, err := human.ParsePercent(text[at+1:])
	if err != nil {
		return Cut{}, fmt.Errorf("%q is not a valid --cut: %w", text, err)
	}
	return Cut{name, percent}, Cut{name, percent}.check()
}

func (c Cut) check() error {
	if !(c.Percent >= 0 && c.Percent <= 100) {
		return fmt.Errorf("%s cannot take %g%% less time: a cut is from 0%% to 100%%, and twice as fast is 50%%", c.Name, c.Percent)
	}
	return nil
}

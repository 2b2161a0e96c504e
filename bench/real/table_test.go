package main

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"holdup/internal/report"
)

func TestEachProgramHasAScriptAndAValidPattern(t *testing.T) {
	for _, p := range suite {
		if _, err := fs.Stat(programs, "programs/"+p.name+".sh"); err != nil {
			t.Error(err)
		}
		if _, err := regexp.Compile(p.cause); err != nil {
			t.Error(err)
		}
	}
}

func TestRowNamesTheTargetsThatAreMissed(t *testing.T) {
	answer := func(function string, saving float64, width int) report.Report {
		cause := report.Cause{Name: function, Kind: "mutex", Saving: &saving}
		return report.Report{Wall: 2, Cores: float64(width), Width: width, CoreSeconds: 4, Lost: 2, Causes: []report.Cause{cause}}
	}
	for want, reports := range map[string][2]report.Report{
		"| 45% | 50% | 1.10× | 0 | met |":  {answer("update", 0.9, 2), answer("update", 0.9, 2)},
		"**missed**: saving |":             {answer("update", 0.5, 2), answer("update", 0.5, 2)},
		"**missed**: cause, saving |":      {answer("other", 1, 2), answer("update", 1, 2)},
		"**missed**: cause on 64, width |": {answer("update", 1, 2), answer("other", 1, 20)},
	} {
		r := result{program: program{cause: "^mutex update", width: 2}, slow: 2, fixed: 1, traced: 2.2, own: reports[0], wide: reports[1]}
		if row := r.row(); !strings.HasSuffix(row, want) {
			t.Errorf("the row %s does not end with %s", row, want)
		}
	}
}

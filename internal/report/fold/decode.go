package fold

import (
	"encoding/json"
	"strings"

	"holdup/internal/report"
)

// Decode reads what Encode wrote. Holdup 0.1, whose totals have no causes, called a program by its file and not by the link that
// it was started through. renamed has today's names for such files, so that their rows add up with those of the events.
func Decode(encoded []byte, renamed map[string]string) (*report.Report, error) {
	totals := &report.Report{}
	if err := json.Unmarshal(encoded, totals); err != nil {
		return nil, err
	}
	if totals.Causes == nil {
		renameModules(totals, renamed)
	}
	return totals, nil
}

func renameModules(r *report.Report, renamed map[string]string) {
	rename := func(function, module *string) {
		name, found := renamed[*module]
		if !found {
			return
		}
		if offset, isUnnamed := strings.CutPrefix(*function, *module+"+0x"); isUnnamed {
			*function = name + "+0x" + offset
		}
		*module = name
	}
	for i := range r.Blame {
		rename(&r.Blame[i].Function, &r.Blame[i].Module)
	}
	for _, costs := range [][]report.Cost{r.Profile, r.Idleness} {
		for i := range costs {
			rename(&costs[i].Function, &costs[i].Module)
		}
	}
	for i := range r.ParallelRegions {
		rename(&r.ParallelRegions[i].Function, &r.ParallelRegions[i].Module)
	}
	for i := range r.Regions {
		rename(&r.Regions[i].Name, &r.Regions[i].Module)
	}
	// An object without a symbol is named after some code, which ends with its module if it has no line.
	for i := range r.Objects {
		object := &r.Objects[i]
		for file, name := range renamed {
			object.Name = strings.ReplaceAll(object.Name, " "+file+"+0x", " "+name+"+0x")
			if rest, found := strings.CutSuffix(object.Name, ", "+file); found {
				object.Name = rest + ", " + name
			}
		}
	}
}

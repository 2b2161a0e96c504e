package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"holdup/bench/command"
	"holdup/bench/statistics"
	"holdup/internal/whatif"
)

// The table is the one in docs/performance.md.
const heading = "| Program | Change | Predicted | Measured | Noise | Error | Worst | Target |\n|---|---|--:|--:|--:|--:|--:|---|"

// row has the savings as shares of the run, so that a machine that changes its pace disturbs them less.
func (b bench) row(c suiteCase) (string, error) {
	t, err := b.timingsOf(c)
	if err != nil {
		return "", err
	}
	measured, warned := t.saving(), true
	var errors []float64
	for _, round := range t.fastestTraces(b.rounds) {
		answer, err := b.predict(c, round)
		if err != nil {
			return "", err
		}
		errors = append(errors, answer.Saving/t.Traced[round]-measured)
		warned = warned && slices.ContainsFunc(answer.Caveats, func(caveat whatif.Caveat) bool { return caveat.Kind == c.target.warning })
	}
	median := statistics.Percentile(errors, 50)
	worst := slices.MaxFunc(errors, func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) })
	return fmt.Sprintf("| %s | `%s` | %.1f%% | %.1f%% | %.1f | %+.1f | %+.1f | %s |",
		c.about, c.change, 100*(measured+median), 100*measured, 100*t.noise(), 100*median, 100*worst, c.target.verdict(median, warned)), nil
}

func (b bench) predict(c suiteCase, round int) (answer whatif.Answer, err error) {
	printed, err := output(append([]string{b.holdup, "whatif", "--json", b.traceOf(c, round)}, strings.Fields(c.change)...)...)
	if err == nil {
		err = json.Unmarshal(printed, &answer)
	}
	return answer, err
}

func (t target) verdict(off float64, warned bool) string {
	goal, met := fmt.Sprintf("%.0f", 100*t.most), math.Abs(off) <= t.most
	if t.warning != "" {
		goal, met = "Warns of `"+t.warning+"`", warned
	}
	return goal + ": " + command.Verdict(met)
}

package text

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"holdup/internal/human"
	"holdup/internal/whatif"
)

// WritePrediction prints what some changes would make of the run in a directory.
func WritePrediction(out io.Writer, a *whatif.Answer, dir string) error {
	p := newPage(out)
	p.prediction(a, dir)
	_, err := io.WriteString(out, p.out.String())
	return err
}

func (p *page) prediction(a *whatif.Answer, dir string) {
	p.styled(p.strong, "%s", PredictionVerdict(a))
	low, high := human.Seconds(a.Low), human.Seconds(a.High)
	if IsOfRequests(a) {
		low, high = factor(a.Requests.Low), factor(a.Requests.High)
	}
	if low != high && !a.Unpredictable {
		p.line("The likely range is %s to %s.", low, high)
	}
	var rows [][]string
	for _, change := range a.Changes {
		rows = append(rows, changeRow(change))
	}
	if len(rows) > 0 {
		p.table(1, []string{"recorded", "", "change"}, rows)
	}
	p.gap()
	changed := slices.ContainsFunc(a.Changes, func(c whatif.Change) bool { return c.Kind != "cut" || c.Percent > 0 })
	if IsNoGain(a) && changed && !hasCaveat(a, whatif.FewSamples) && !hasCaveat(a, whatif.UnseenCause) {
		if IsOfRequests(a) {
			p.line("Something else limits the throughput. The report shows what.")
		} else {
			p.line("Other code sets the run's length. The critical path shows which.")
		}
		p.gap()
	}
	for _, caveat := range a.Caveats {
		p.styled(p.loud, "%s.", strings.TrimSuffix(caveat.Text, "."))
	}
	p.gap()
	switch {
	case !changed:
		p.line("Next: holdup whatif --cut FUNCTION=50%% %s", pathWord(dir))
	case IsNoGain(a) && !hasCaveat(a, whatif.UnseenCause) && IsOfRequests(a):
		p.line("Next: holdup report %s", pathWord(dir))
	case IsNoGain(a) && !hasCaveat(a, whatif.UnseenCause):
		p.line("Next: holdup report --path %s", pathWord(dir))
	default:
		p.line("Next: make the change, record again, and run holdup diff %s NEW.trace", pathWord(dir))
	}
}

func hasCaveat(a *whatif.Answer, kind string) bool {
	return slices.ContainsFunc(a.Caveats, func(c whatif.Caveat) bool { return c.Kind == kind })
}

// IsNoGain reports whether a prediction is what was recorded, within its precision.
func IsNoGain(a *whatif.Answer) bool {
	if IsOfRequests(a) {
		return factor(a.Requests.Throughput) == factor(1)
	}
	return math.Abs(a.Saving) <= a.Wall/500
}

// PredictionVerdict is the one sentence on the run time, or on a server's throughput.
func PredictionVerdict(a *whatif.Answer) string {
	program := "The program"
	if len(a.Command) > 0 && a.Command[0] != "" {
		program = short(a.Command[0])
	}
	switch {
	case a.Unpredictable:
		return fmt.Sprintf("%s took %s, and the trace cannot tell what the change would save.", program, human.Seconds(a.Wall))
	case IsOfRequests(a):
		return throughputVerdict(program, a)
	case a.UpperBound && a.Saving > 0:
		return fmt.Sprintf("%s would take at least %s on %s, instead of %s. That saves at most %s, or %s.", program, human.Seconds(a.Low), cores(a.Cores),
			human.Seconds(a.Wall), human.Seconds(a.Wall-a.Low), human.Percent(1-a.Low/a.Wall))
	case IsNoGain(a) && hasCaveat(a, whatif.UnseenCause):
		return fmt.Sprintf("%s took %s on %s. The change saves nothing that the trace shows, but the trace lacks some causes.", program, human.Seconds(a.Wall), cores(a.Cores))
	case IsNoGain(a):
		return fmt.Sprintf("%s would still take %s on %s.", program, human.Seconds(a.Wall), cores(a.Cores))
	}
	verb := "saves"
	if a.Saving < 0 {
		verb = "costs"
	}
	return fmt.Sprintf("%s would take %s on %s, instead of %s. That %s %s, or %s.", program, human.Seconds(a.Predicted), cores(a.Cores),
		human.Seconds(a.Wall), verb, human.Seconds(math.Abs(a.Saving)), human.Percent(math.Abs(a.Saving)/a.Wall))
}

func changeRow(change whatif.Change) []string {
	time, name := human.Seconds(change.Seconds), shortTo(change.Name, 2*longestName)
	switch change.Kind {
	case "cut":
		spent := "inside"
		if change.Samples > 0 {
			spent = "in " + human.Plural(change.Samples, "sample")
		}
		return []string{time, spent, fmt.Sprintf("%s takes %g%% less time", name, change.Percent)}
	case "balance":
		return []string{time, "of waiting", "all have the same work before " + name}
	case "no-spin":
		return []string{time, "of spinning", "nobody spins in " + name}
	case "remove":
		return []string{time, "of CPU time", "no time goes to " + strings.Replace(name, "=", " in ", 1)}
	case "no-lock":
		return []string{time, "of waiting", "nobody waits for " + name}
	}
	return []string{time, "of transfer", "messages take no time"}
}

package text

import (
	"fmt"

	"holdup/internal/whatif"
)

// factor writes a ratio of throughputs, such as 1.92×.
func factor(ratio float64) string {
	switch {
	case ratio < 9.995:
		return fmt.Sprintf("%.2f×", ratio)
	case ratio < 99.95:
		return fmt.Sprintf("%.1f×", ratio)
	}
	return fmt.Sprintf("%.0f×", ratio)
}

// isOfRequests reports whether a prediction is best given as throughput.
func isOfRequests(a *whatif.Answer) bool { return a.Requests != nil && !a.Requests.IsAside }

func throughputVerdict(program string, a *whatif.Answer) string {
	switch {
	case isNoGain(a) && hasCaveat(a, whatif.UnseenCause):
		return fmt.Sprintf("%s gains no throughput on %s that the trace shows, but the trace lacks some causes.", program, cores(a.Cores))
	case isNoGain(a):
		return fmt.Sprintf("%s could answer no more requests a second on %s.", program, cores(a.Cores))
	case a.UpperBound && a.Requests.Throughput > 1:
		return fmt.Sprintf("%s could answer at most %s as many requests a second on %s.", program, factor(a.Requests.High), cores(a.Cores))
	}
	return fmt.Sprintf("%s could answer %s as many requests a second on %s.", program, factor(a.Requests.Throughput), cores(a.Cores))
}

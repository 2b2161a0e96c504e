package text

import (
	"fmt"

	"holdup/internal/human"
	"holdup/internal/report"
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

// requests says that the program is a server, since its causes are then given in other units.
func (p *page) requests(r *report.Report) {
	q := r.Requests
	if q == nil {
		return
	}
	answered := fmt.Sprintf("answered requests from outside for %s, and spent %s of core time on them.", human.Seconds(q.Seconds), human.Seconds(q.CoreSeconds))
	if r.Folded > 0 {
		p.line("In the last %s, whose events were kept, it %s Shares of requests and throughputs cover only that part.", human.Seconds(r.Wall-r.Folded), answered)
	} else {
		p.line("It %s", answered)
	}
}

// tookRequestsTime is false of a cause that lies in a server's start or end, and in any other program.
func tookRequestsTime(cause *report.Cause) bool {
	return cause.Requests != nil && cause.Requests.Share >= 0.005
}

func requestFigures(cause *report.Cause) string {
	took := fmt.Sprintf("It took %s of the time spent on requests, and lost %s of core time.", human.Percent(cause.Requests.Share), human.Seconds(cause.Lost))
	switch throughput := cause.Requests.Throughput; {
	case throughput == nil:
		return took
	case *throughput < 1.01:
		return took + " Fixing it alone would hardly raise the throughput."
	default:
		return fmt.Sprintf("%s Fixing it gives about %s the throughput.", took, factor(*throughput))
	}
}

// requestTable is causeTable for a server.
func (p *page) requestTable(causes []report.Cause, title string) {
	var rows [][]string
	heading := []string{"lost", "of requests", "", "kind", title}
	for _, cause := range causes {
		var share, throughput string
		if q := cause.Requests; q != nil {
			share = human.Percent(q.Share)
			if q.Throughput != nil {
				throughput, heading[2] = factor(*q.Throughput), "throughput"
			}
		}
		rows = append(rows, []string{human.Seconds(cause.Lost), share, throughput, cause.Kind, cause.Label()})
	}
	if len(rows) > 0 {
		p.table(3, heading, rows)
	}
}

// IsOfRequests reports whether a prediction is best given as throughput.
func IsOfRequests(a *whatif.Answer) bool { return a.Requests != nil && !a.Requests.IsAside }

func throughputVerdict(program string, a *whatif.Answer) string {
	switch {
	case IsNoGain(a) && hasCaveat(a, whatif.UnseenCause):
		return fmt.Sprintf("%s gains no throughput on %s that the trace shows, but the trace lacks some causes.", program, cores(a.Cores))
	case IsNoGain(a):
		return fmt.Sprintf("%s could answer no more requests a second on %s.", program, cores(a.Cores))
	case a.UpperBound && a.Requests.Throughput > 1:
		return fmt.Sprintf("%s could answer at most %s as many requests a second on %s.", program, factor(a.Requests.High), cores(a.Cores))
	}
	return fmt.Sprintf("%s could answer %s as many requests a second on %s.", program, factor(a.Requests.Throughput), cores(a.Cores))
}

package text

import (
	"slices"
	"strings"

	"holdup/internal/human"
	"holdup/internal/report"
)

// objects shows the locks of the kinds that lost time. Others, such as an idle pool's condition, only distract.
func (p *page) objects(r *report.Report) {
	const most = 3
	lost := map[string]float64{}
	for _, row := range r.Blame {
		lost[row.Kind] += row.Lost
	}
	locks := slices.DeleteFunc(slices.Clone(r.Objects), func(o report.Object) bool {
		return report.KindOf(o.Kind).Family != report.Locked || lost[o.Kind] <= r.Lost/10 || o.Wait <= lost[o.Kind]/1000
	})
	p.objectTable(locks[:min(most, len(locks))])
}

// allObjects is the answer to --locks.
func (p *page) allObjects(r *report.Report) {
	most := p.limit(200)
	if len(r.Objects) == 0 {
		p.gap()
		p.line("No thread waited on a lock, condition variable, semaphore, barrier or channel.")
	}
	p.objectTable(r.Objects[:min(most, len(r.Objects))])
	p.more(len(r.Objects)-most, "object")
}

func (p *page) objectTable(objects []report.Object) {
	var rows [][]string
	for _, o := range objects {
		rows = append(rows, []string{
			human.Seconds(o.Wait), human.Count(o.Waits), human.Seconds(o.Median), human.Seconds(o.P99), human.Seconds(o.Longest),
			objectLabel(o.Kind, o.Name),
		})
	}
	if len(rows) > 0 {
		p.table(5, []string{"waited", "times", "median", "99th", "longest", "on"}, rows)
	}
}

// objectLabel is a kind and a name, as in "mutex cache_lock". Some names start with their kind already.
func objectLabel(kind, name string) string {
	if strings.HasPrefix(name, kind+":[") {
		return name
	}
	return strings.TrimSpace(kind + " " + name)
}

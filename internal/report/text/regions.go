package text

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"holdup/internal/human"
	"holdup/internal/report"
)

// mostRegions bounds the tables that were asked for.
const mostRegions = 100

func (p *page) regions(r *report.Report, options Options) {
	switch {
	case !options.detailed(r):
		p.leadingRegions(r)
	case (options.Regions || options.Tree) && len(r.Regions)+len(r.Curves) == 0:
		p.gap()
		p.line("There are no regions: build with -finstrument-functions, annotate the code (see `holdup flags`), or record with --wrap.")
		return
	}
	if options.Regions {
		p.regionTable(r.Regions[:min(p.limit(mostRegions), len(r.Regions))], true)
		p.more(len(r.Regions)-p.limit(mostRegions), "region")
		p.curves(r.Curves)
	}
	if options.Tree {
		p.callTree(r)
	}
	if options.Regions || options.Counters {
		p.regionCounters(r.Regions)
	}
}

// leadingRegions shows where the time itself went, and not what only encloses it. The ranks' part tells of MPI's calls.
func (p *page) leadingRegions(r *report.Report) {
	own := slices.DeleteFunc(slices.Clone(r.Regions), func(region report.Region) bool { return region.Kind == report.KindCall })
	slices.SortStableFunc(own, func(a, b report.Region) int { return cmp.Compare(b.Self+b.GPU, a.Self+a.GPU) })
	shown := own[:min(regionRows, len(own))]
	if len(shown) == 0 && len(r.Curves) > 0 {
		p.gap()
	}
	p.regionTable(shown, false)
	var more []string
	if len(own) > len(shown) {
		more = append(more, human.Plural(len(r.Regions), "region"))
	}
	if len(r.Curves) > 0 {
		more = append(more, human.Plural(len(r.Curves), "curve"))
	}
	if len(more) > 0 {
		p.line("  --regions shows %s.", strings.Join(more, " and "))
	}
}

func (p *page) regionTable(regions []report.Region, whole bool) {
	if len(regions) == 0 {
		return
	}
	heading := []string{"time", "self", "waited", "lost", "calls", "median", "99th"}
	if whole {
		heading = append(heading, "longest")
	}
	times := len(heading)
	if slices.ContainsFunc(regions, func(region report.Region) bool { return region.GPU+region.GPUIdle > 0 }) {
		heading = append(heading, gpuColumns...)
	}
	tracks := slices.ContainsFunc(regions, func(region report.Region) bool { return region.Track != regions[0].Track })
	var rows [][]string
	for _, region := range regions {
		row := []string{
			human.Seconds(region.Seconds), human.Seconds(region.Self), human.Seconds(region.Wait), human.Seconds(region.Lost),
			human.Count(region.Calls), "-", "-", "-",
		}
		if region.Lengths != nil {
			row = append(row[:5], human.Seconds(region.Median), human.Seconds(region.P99), human.Seconds(region.Longest))
		}
		row = append(row[:times], human.Seconds(region.GPU), human.Seconds(region.GPUIdle))
		rows = append(rows, append(row[:len(heading)], p.regionLabel(region.Name), p.name(region.Code().Place()), regionRemarks(&region, tracks)))
	}
	p.table(len(heading), append(heading, "region", "", ""), rows)
}

func (p *page) regionLabel(name string) string { return p.name(cmp.Or(name, "(no name)")) }

func regionRemarks(region *report.Region, withTrack bool) string {
	var remarks []string
	if withTrack && region.Track != "" && region.Track != region.Kind {
		remarks = append(remarks, short(region.Track))
	}
	if region.Kind == report.KindMark || region.Kind == report.KindRange {
		remarks = append(remarks, region.Kind)
	}
	if region.Unfinished > 0 {
		remarks = append(remarks, human.Count(region.Unfinished)+" unfinished")
	}
	return strings.Join(remarks, "; ")
}

func (p *page) curves(curves []report.Curve) {
	var rows [][]string
	for _, curve := range curves[:min(p.limit(mostRegions), len(curves))] {
		row := []string{human.Count(curve.Values)}
		for _, value := range []*float64{curve.Min, curve.Mean, curve.Max, curve.Last} {
			if row = append(row, "-"); value != nil {
				row[len(row)-1] = strconv.FormatFloat(*value, 'g', 7, 64)
			}
		}
		rows = append(rows, append(row, p.regionLabel(curve.Name)))
	}
	if len(rows) > 0 {
		p.table(5, []string{"values", "min", "mean", "max", "last", "curve"}, rows)
		p.more(len(curves)-p.limit(mostRegions), "curve")
	}
}

func (p *page) regionCounters(regions []report.Region) {
	counted := slices.DeleteFunc(slices.Clone(regions), func(region report.Region) bool { return region.Counters == nil })
	if len(counted) == 0 {
		return
	}
	shown, all := counted[:min(p.limit(mostRegions), len(counted))], map[string]uint64{}
	for _, region := range shown {
		maps.Copy(all, region.Counters)
	}
	names := slices.Sorted(maps.Keys(all))
	if slices.ContainsFunc(shown, func(region report.Region) bool { return region.IPC != nil }) {
		names = append(names, "IPC")
	}
	var rows [][]string
	for _, region := range shown {
		cells := countCells(report.Counts{Totals: region.Counters, IPC: region.IPC}, names)
		rows = append(rows, append(cells, human.Count(region.Counted), p.regionLabel(region.Name)))
	}
	p.table(len(names)+1, append(names, "in calls", "region"), rows)
	p.more(len(counted)-p.limit(mostRegions), "region")
}

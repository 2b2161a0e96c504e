package table

import (
	"holdup/internal/events"
	"holdup/internal/export"
	"holdup/internal/model"
)

// texts caches names, in valid UTF-8.
type texts struct {
	trace   *model.Trace
	tracks  []string
	regions export.IDCache[model.RegionID, string]
	names   export.IDCache[model.NameID, string]
	objects export.IDCache[model.ObjectID, string]
	sites   export.IDCache[model.StackID, *model.Frame]
}

func newTexts(p *events.Player) *texts {
	t := &texts{trace: p.Trace}
	for _, track := range p.Tracks {
		t.tracks = append(t.tracks, export.Plain(track))
	}
	return t
}

func (t *texts) region(id model.RegionID) string {
	return t.regions.Get(id, func() string { return export.Plain(t.trace.RegionName(id)) })
}

func (t *texts) name(id model.NameID) string {
	return t.names.Get(id, func() string { return export.Plain(t.trace.Names[id]) })
}

func (t *texts) object(id model.ObjectID) string {
	return t.objects.Get(id, func() string { return export.Plain(t.trace.ObjectName(id)) })
}

func (t *texts) site(stack model.StackID) *model.Frame {
	return t.sites.Get(stack, func() *model.Frame { return siteOf(t.trace, stack) })
}

func siteOf(trace *model.Trace, stack model.StackID) *model.Frame {
	site := trace.Stacks.Site(stack)
	return &model.Frame{Function: export.Plain(site.Function), File: export.Plain(site.File), Module: export.Plain(site.Module), Line: site.Line}
}

package lanes

import (
	"fmt"

	"holdup/internal/events"
	"holdup/internal/export"
	"holdup/internal/format"
	"holdup/internal/model"
)

// texts interns the strings of one canvas, and caches them by the ids that they name.
type texts struct {
	words
	trace            *model.Trace
	all              export.Cache[string, *Text]
	regions          export.IDCache[model.RegionID, *Text]
	kinds            export.IDCache[int32, *Text]
	objects          export.IDCache[model.ObjectID, *Text]
	functions, sites export.IDCache[model.StackID, *Text]
	threads          export.IDCache[model.ThreadID, *Text]
	waits            export.Cache[events.WaitKey, *Text]
	virtuals         export.Cache[uint64, *Text]
}

// words are the fixed texts that most events need, and that would be slow to look up.
type words struct {
	why, at, on, cause, bytes, tag, cpu *Text
	send, receive, wakes, woken         *Text
}

func newTexts(trace *model.Trace) *texts {
	t := &texts{trace: trace}
	t.words = words{
		t.text("why"), t.text("at"), t.text("object"), t.text("cause"), t.text("bytes"), t.text("tag"), t.text("cpu_nanos"),
		t.text("send"), t.text("receive"), t.text("wakes"), t.text("woken"),
	}
	return t
}

// mostVirtuals bounds the virtual threads that have names of their own.
const mostVirtuals = 4096

func (t *texts) text(value string) *Text {
	return t.all.Get(value, func() *Text { return &Text{len(t.all.Values()) + 1, value} })
}

func (t *texts) region(id model.RegionID) *Text {
	return t.regions.Get(id, func() *Text { return t.text(t.trace.RegionName(id)) })
}

func (t *texts) kind(kind format.WaitKind) *Text {
	return t.kinds.Get(int32(kind), func() *Text { return t.text(kind.String()) })
}

func (t *texts) wait(e *events.Event) *Text {
	return t.waits.Get(e.WaitKey(), func() *Text { return t.text(events.WaitName(t.trace, e)) })
}

func (t *texts) object(id model.ObjectID) *Text {
	return t.objects.Get(id, func() *Text { return t.text(t.trace.ObjectName(id)) })
}

func (t *texts) function(stack model.StackID) *Text {
	return t.functions.Get(stack, func() *Text { return t.text(t.trace.Stacks.Site(stack).Function) })
}

func (t *texts) site(stack model.StackID) *Text {
	return t.sites.Get(stack, func() *Text { return t.text(t.trace.SiteName(stack)) })
}

func (t *texts) thread(id model.ThreadID) *Text {
	return t.threads.Get(id, func() *Text { return t.text(t.trace.ThreadLabel(id)) })
}

func (t *texts) virtual(number uint64) *Text {
	if known := t.virtuals.Values(); len(known) >= mostVirtuals && known[number] == nil {
		return t.text("virtual thread")
	}
	return t.virtuals.Get(number, func() *Text { return t.text(fmt.Sprint("virtual thread ", number)) })
}

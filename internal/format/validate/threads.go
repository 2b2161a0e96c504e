package validate

import (
	"holdup/internal/format"
	"holdup/internal/format/spec"
)

type thread struct {
	cpu      uint64
	waits    []format.WaitKind // those that are open, innermost last
	teams    int               // how many it is the master of
	finished bool
	unsure   bool // events are missing, so any wait may be open
}

func (v *validator) checkEvent(id uint32, event *format.Event) {
	v.event, v.thread = event, id
	v.require(isDeviceRecord(event.Kind) == (id == spec.DeviceThread), "a GPU's records, and only those, belong to the thread 2^31")
	if id == spec.DeviceThread {
		v.checkReferences(event)
		return
	}
	t := v.threads[id]
	if t == nil {
		t = &thread{}
		v.threads[id] = t
		v.refer(format.KindThread, uint64(id))
		v.require(event.Kind == format.KindStart || event.Kind == format.KindGap, "the thread has not started")
	} else {
		v.require(event.Kind != format.KindStart, "the thread has started already")
	}
	v.require(!t.finished, "the thread has finished")
	t.finished = event.Kind == format.KindFinish
	v.checkClocks(t, event)
	v.checkWaits(t, event)
	v.checkTeams(t, event)
	v.checkReferences(event)
}

func (v *validator) checkClocks(t *thread, event *format.Event) {
	cpu := t.cpu
	switch event.Kind {
	case format.KindStart:
		cpu = event.Start().CPU
	case format.KindSample:
		cpu = event.Sample().CPU
	case format.KindFinish:
		cpu = event.Finish().CPU
	case format.KindExit:
		cpu = event.Exit().CPU
	}
	v.require(cpu >= t.cpu, "the CPU clock runs backwards")
	t.cpu = cpu
}

func (v *validator) checkWaits(t *thread, event *format.Event) {
	open := len(t.waits)
	switch event.Kind {
	case format.KindBegin:
		begin := event.Begin()
		v.require(begin.Kind != format.WaitWork || t.unsure || open > 0 && t.waits[open-1] != format.WaitWork,
			"it has no kind, and is inside no wait")
		v.require(begin.Object != 0 || !needsObject(begin.Kind), "it has no object")
		t.waits = append(t.waits, begin.Kind)
	case format.KindWithin:
		v.require(t.unsure || open > 0 && t.waits[open-1] == event.Within().Kind, "no such wait is open")
	case format.KindEnd:
		v.require(open > 0 || t.unsure, "no wait is open")
		t.waits = t.waits[:max(open-1, 0)]
	case format.KindFinish:
		v.require(open == 0, "a wait is still open")
	case format.KindGap:
		t.waits, t.unsure = nil, true
	}
}

func (v *validator) checkTeams(t *thread, event *format.Event) {
	switch event.Kind {
	case format.KindTeamBegin:
		t.teams++
	case format.KindTeamEnd:
		v.require(t.teams > 0 || t.unsure, "the thread is no team's master")
		t.teams = max(t.teams-1, 0)
	}
}

func isDeviceRecord(kind format.Kind) bool {
	return kind == format.KindGPUKernel || kind == format.KindGPUCopy || kind == format.KindGPUSet ||
		kind == format.KindGPUEvent || kind == format.KindGPUAwait
}

func needsObject(kind format.WaitKind) bool {
	rule := kind.Rule()
	return rule == spec.Lock || rule == spec.Signal || rule == spec.Barrier || rule == spec.Join
}

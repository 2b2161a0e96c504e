package otf2

import (
	"cmp"
	"fmt"
	"path/filepath"

	"holdup/internal/events"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/model"
)

// region is a region's definition. A runtime's call gets its role later, from the wait inside it.
type region struct {
	name, description, file string
	line                    int
	role                    role
	paradigm                paradigm
}

// regionOf returns the id of a function, a call or an annotation.
func (w *threadWriter) regionOf(e *events.Event) uint64 {
	if w.regionIDs[e.Region] == 0 {
		w.defineRegion(e)
	}
	return uint64(w.regionIDs[e.Region] - 1)
}

func (w *threadWriter) defineRegion(e *events.Event) {
	w.regionIDs[e.Region] = uint32(w.regions.id(w.describeRegion(e)) + 1)
}

// markRegion returns the id of a mark's region, which is entered and left at once.
func (w *threadWriter) markRegion(e *events.Event) uint64 {
	return w.markRegions.Get(e.Region, func() uint64 {
		r := w.describeRegion(e)
		r.role = roleArtificial
		return w.regions.id(r)
	})
}

func (w *threadWriter) describeRegion(e *events.Event) region {
	place := w.trace.RegionFrame(e.Region)
	r := region{w.trace.RegionName(e.Region), w.trace.Names[w.trace.Regions[e.Region].Track], place.File, place.Line, roleCode, paradigmUser}
	switch e.Track {
	case events.Functions:
		r.role = roleFunction
		r.paradigm = paradigmCompiler
	case events.Calls:
		r.role = roleFunction
		r.paradigm = paradigmMPI
	}
	return r
}

type waitKey struct {
	name   events.WaitKey
	inTeam bool
}

func (w *threadWriter) waitRegion(e *events.Event) uint64 {
	key := waitKey{e.WaitKey(), len(w.teamComms) > 0}
	return w.waitRegions.Get(key, func() uint64 {
		r := region{name: events.WaitName(w.trace, e), description: "wait", role: waitRole(e.Wait), paradigm: waitParadigm(e.Wait, key.inTeam)}
		if r.paradigm == paradigmNone {
			r.description = "blocked"
		}
		return w.regions.id(r)
	})
}

func (w *threadWriter) parallelRegion(stack model.StackID) uint64 {
	return w.parallelRegions.Get(stack, func() uint64 {
		site := w.trace.Stacks.Site(stack)
		name := "parallel " + site.Function
		if site.Line != 0 {
			name += fmt.Sprintf(" @%s:%d", filepath.Base(site.File), site.Line)
		}
		return w.regions.id(region{name, "parallel region", site.File, site.Line, roleParallel, paradigmOpenMP})
	})
}

var gapRegion = region{name: "<unrecorded>", description: "gap", role: roleArtificial, paradigm: paradigmTracer}

// noteCall gives a runtime's call its role, and returns the collective operation that its name tells.
func (w *threadWriter) noteCall(e *events.Event) operation {
	return w.calls.Get(e.Name, func() operation {
		name := w.trace.Names[e.Name]
		op, callRole := operationNamed(name), waitRole(e.Wait)
		if e.Wait == format.WaitCollective || e.Wait == format.WaitTransfer && op != unnamed {
			callRole = op.role()
		}
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.callRoles[name] = callRole
		return op
	})
}

var waitRoles = map[format.WaitKind]role{
	format.WaitBarrier: roleBarrier, format.WaitJoin: roleThreadWait, format.WaitFile: roleFileIO,
	format.WaitCritical: roleCritical, format.WaitAtomic: roleAtomic, format.WaitOrdered: roleOrdered,
	format.WaitTaskwait: roleTaskWait, format.WaitWorkshare: roleWorkshare, format.WaitPool: roleArtificial,
	format.WaitMessage: rolePointToPoint, format.WaitTransfer: rolePointToPoint, format.WaitWindow: roleRemoteMemory,
	format.WaitInit: roleFunction, format.WaitFinalize: roleFunction,
}

func waitRole(kind format.WaitKind) role { return cmp.Or(waitRoles[kind], roleWrapper) }

func waitParadigm(kind format.WaitKind, inTeam bool) paradigm {
	switch kind {
	case format.WaitCritical, format.WaitAtomic, format.WaitOrdered, format.WaitTaskwait, format.WaitWorkshare, format.WaitPool:
		return paradigmOpenMP
	}
	switch kind.Rule() {
	case spec.Barrier:
		if inTeam {
			return paradigmOpenMP
		}
		return paradigmPthread
	case spec.Lock, spec.Signal, spec.Join, spec.Spin:
		return paradigmPthread
	}
	return paradigmNone
}

// context is a calling context: one frame, called from the context parent.
type context struct{ region, line, parent uint64 }

type sourceLine struct {
	file string
	line int
}

// contextOf returns the id of the calling context of a stack's innermost frame.
func (w *threadWriter) contextOf(stack model.StackID) uint64 {
	return w.stackContexts.Get(w.trace.Stacks.Plain(stack), func() uint64 {
		var frames []model.Frame
		for frame := range w.trace.Stacks.Frames(stack) {
			frames = append(frames, frame)
		}
		id := uint64(undefined)
		for i := len(frames) - 1; i >= 0; i-- {
			f, line := frames[i], uint64(undefined)
			if f.File != "" {
				line = w.lines.id(sourceLine{f.File, f.Line})
			}
			function := region{name: f.Function, description: f.Module, file: f.File, role: roleFunction, paradigm: paradigmSampling}
			id = w.contexts.id(context{w.regions.id(function), line, id})
		}
		return id
	})
}

package otf2

import (
	"cmp"
	"fmt"
	"slices"

	"holdup/internal/export"
)

// definitions has the tables of the definitions that events refer to.
type definitions struct {
	strings    table[string]
	regions    table[region]
	lines      table[sourceLine]
	contexts   table[context]
	comms      table[comm]
	metrics    table[metric]
	parameters table[parameter]
}

// longestText keeps a string's definition inside the largest chunk.
const longestText = 4 << 20

func (d *definitions) text(text string) uint64 { return d.strings.id(plain(text, longestText)) }

func plain(text string, limit int) string { return export.Plain(text[:min(len(text), limit)]) }

// records is a list of encoded definitions.
type records []fields

func (r *records) add(code byte, body fields) { *r = append(*r, fields{}.record(code, body)) }

func numbers(values ...uint64) fields { return fields{}.numbers(values...) }

// writeDefinitions writes the global definitions, each after those that it refers to.
func (a *archive) writeDefinitions() error {
	slices.SortFunc(a.locations, func(x, y location) int {
		return cmp.Or(cmp.Compare(a.places[x.thread.ID], a.places[y.thread.ID]), cmp.Compare(x.lane, y.lane))
	})
	var first, rest records
	a.defineParadigms(&rest)
	a.defineSystem(&rest)
	a.defineCode(&rest)
	a.defineComms(&rest)
	a.defineValues(&rest)
	within, date := a.player.Within, uint64(undefined)
	if origin := a.player.Trace.Origin(); origin > 0 {
		date = uint64(origin + within.Begin)
	}
	first.add(defineClock, numbers(1e9, uint64(within.Begin), uint64(within.Length()), date))
	for id, text := range a.strings.values {
		first.add(defineString, numbers(uint64(id)).text(text))
	}
	return a.writeGlobals(append(first, rest...))
}

func (a *archive) defineParadigms(out *records) {
	const processes, forkJoin, createWait = 0, 1, 2
	define := func(p paradigm, name string, class byte) {
		if slices.ContainsFunc(a.regions.values, func(r region) bool { return r.paradigm == p }) ||
			slices.ContainsFunc(a.comms.values, func(c comm) bool { return c.paradigm() == p }) {
			out.add(defineParadigm, fields{byte(p)}.number(a.text(name)).bytes(class))
		}
	}
	define(paradigmMPI, "MPI", processes)
	define(paradigmOpenMP, "OpenMP", forkJoin)
	define(paradigmPthread, "Pthread", createWait)
}

func (a *archive) defineSystem(out *records) {
	const machineDomain, memoryDomain, processGroup, cpuThread = 0, 1, 1, 1
	out.add(defineTreeNode, numbers(0, a.text("machine"), a.text("machine"), undefined))
	out.add(defineTreeDomain, numbers(0).bytes(machineDomain))
	var hosts table[string]
	for _, p := range a.processes {
		hosts.id(p.Host)
	}
	for i, host := range hosts.values {
		out.add(defineTreeNode, numbers(uint64(i+1), a.text(host), a.text("node"), 0))
		out.add(defineTreeDomain, numbers(uint64(i+1)).bytes(memoryDomain))
	}
	for _, p := range a.processes {
		name := p.Label()
		if p.World == nil { // ViTE fails if this is also the name of its main thread.
			name = fmt.Sprintf("pid %d (%s)", p.PID, name)
		}
		out.add(defineLocationGroup, numbers(p.id, a.text(name)).bytes(processGroup).numbers(hosts.id(p.Host)+1, undefined))
	}
	if len(a.locations) == 0 {
		name := a.text("<nothing>")
		out.add(defineLocationGroup, numbers(0, name).bytes(processGroup).numbers(0, undefined))
		out.add(defineLocation, numbers(0, name).bytes(cpuThread).numbers(0, 0))
	}
	for _, l := range a.locations {
		name := fmt.Sprint(a.player.Trace.ThreadName(l.thread), " ", l.thread.TID)
		if l.lane > 0 {
			name = fmt.Sprint(name, " ranges ", l.lane)
		}
		out.add(defineLocation, numbers(a.locationID(l.thread, l.lane), a.text(name)).bytes(cpuThread).numbers(l.events, a.processOf[l.thread.Process].id))
	}
}

func (a *archive) defineCode(out *records) {
	for id, r := range a.regions.values {
		name, file := a.text(r.name), uint64(undefined)
		if r.file != "" {
			file = a.text(r.file)
		}
		if r.paradigm == paradigmMPI {
			r.role = cmp.Or(a.callRoles[r.name], r.role)
		}
		out.add(defineRegion, numbers(uint64(id), name, a.text(r.description)).bytes(noOldType).
			numbers(file, uint64(r.line), 0, name).bytes(byte(r.role), byte(r.paradigm)).number(0))
	}
	for id, l := range a.lines.values {
		out.add(defineSourceLine, numbers(uint64(id), a.text(l.file), uint64(l.line)))
	}
	for id, c := range a.contexts.values {
		out.add(defineContext, numbers(uint64(id), c.region, c.line, c.parent))
	}
}

func (a *archive) defineValues(out *records) {
	const decimal, asynchronous, onCPU = 1, 2, 2
	for id, t := range attributeTable {
		out.add(defineAttribute, numbers(uint64(id), a.text(t.name)).bytes(t.valueType).number(a.text(t.description)))
	}
	for id, m := range a.metrics.values {
		out.add(defineMetricMember, numbers(uint64(id), a.text(m.name), a.text(m.description)).
			bytes(m.source, m.mode, m.valueType, decimal).signed(m.exponent).number(a.text(m.unit)))
		out.add(defineMetricClass, numbers(uint64(id)).bytes(1).number(uint64(id)).bytes(asynchronous, onCPU))
	}
	for id, p := range a.parameters.values {
		out.add(defineParameter, numbers(uint64(id), a.text(a.player.Trace.Names[p.name])).bytes(p.valueType))
	}
}

// Package paje writes the Paje format, with all records in time order, as ViTE needs them.
// A container's alias is its lane's id.
package paje

import (
	"fmt"
	"slices"
	"strconv"

	"holdup/internal/eventqueue"
	"holdup/internal/export"
	"holdup/internal/export/lanes"
	"holdup/internal/model"
)

// Format is the export.
var Format = export.Format{Name: "paje", Extensions: []string{".paje"}, Write: write}

func write(job *export.Job) error {
	scene, err := lanes.Open(job)
	if err != nil {
		return err
	}
	c := &canvas{out: appendHeader(nil), seconds: export.TimeFormatter{Decimals: 9}, variables: map[*lanes.Lane]string{}, variableTypes: map[variableKey]string{}}
	c.start(createContainer, scene.Within().Begin)
	c.out = fmt.Appendf(c.out, "%s %s 0 %s\n", theRun, runType, quote(job.Stem))
	if err := scene.PaintByTime(c); err != nil {
		return err
	}
	if c.lostDetails {
		job.Omit("details such as stacks, sizes and tags")
	}
	c.finish(scene.Within().End + 1) // pj_dump stops at the first state that ends with the trace
	_, err = job.Out.Write(c.out)
	return err
}

// canvas is the lanes.Canvas that writes Paje's records.
type canvas struct {
	out        []byte
	seconds    export.TimeFormatter
	containers []*lanes.Lane
	// defined has, for each text, a bit for each table that it is in.
	defined       []uint8
	variables     map[*lanes.Lane]string
	variableTypes map[variableKey]string
	// underway has the links that end later.
	underway    eventqueue.Queue[link]
	lostDetails bool
}

// link is an arrow, as Paje has it: a start and an end record with the same key.
type link struct {
	key       uint64
	to, value int
	table     table
}

var containerTypes = [...]string{lanes.Process: processType, lanes.Thread: threadType, lanes.Slices: laneType}

func (c *canvas) Drawn() *[]byte { return &c.out }

func (c *canvas) appendStart(out []byte, record int, time model.Nanos) []byte {
	if record >= 10 {
		out = append(out, '0'+byte(record/10))
	}
	return append(c.seconds.Append(append(out, '0'+byte(record%10), ' '), time), ' ')
}

// start writes the ends of the links that are due by a time, and then begins a record of that time.
func (c *canvas) start(record int, time model.Nanos) {
	for c.underway.Len() > 0 {
		due, l := c.underway.First()
		if due > time {
			break
		}
		c.out = appendLink(c.appendStart(c.out, endLink, due), l, l.to)
		c.underway.Drop()
	}
	c.out = c.appendStart(c.out, record, time)
}

func appendID(out []byte, id int) []byte {
	if id < 100 { // as most are
		out = append(out, ' ')
		if id >= 10 {
			out = append(out, '0'+byte(id/10))
		}
		return append(out, '0'+byte(id%10))
	}
	return strconv.AppendInt(append(out, ' '), int64(id), 10)
}

func appendLink(out []byte, l link, container int) []byte {
	out = appendID(appendID(append(out, tables[l.table].alias, ' ', theRun[0]), container), l.value)
	return append(strconv.AppendUint(append(out, ' '), l.key, 10), '\n')
}

func (c *canvas) Declare(lane *lanes.Lane, time model.Nanos) {
	if lane.Type == lanes.Levels {
		c.defineVariable(lane)
		return
	}
	parent, name := theRun, fmt.Sprint(lane.Name, " ", lane.PID)
	switch lane.Type {
	case lanes.Thread:
		parent = strconv.Itoa(lane.Parent.ID)
		name = fmt.Sprint(lane.Name, " ", lane.TID)
	case lanes.Slices:
		parent = strconv.Itoa(lane.Parent.ID)
		name = fmt.Sprint(lane.Name, " of ", lane.TID)
	}
	c.start(createContainer, time)
	c.out = fmt.Appendf(c.out, "%d %s %s %s\n", lane.ID, containerTypes[lane.Type], parent, quote(name))
	c.containers = append(c.containers, lane)
}

// tableOf returns the table for a lane: the given one for a thread's own lane, and the one after that for any other.
func tableOf(lane *lanes.Lane, ofThreads table) table {
	if lane.Type == lanes.Thread {
		return ofThreads
	}
	return ofThreads + 1
}

func (c *canvas) item(record int, t table, lane *lanes.Lane, time model.Nanos, item *lanes.Item) {
	c.lostDetails = c.lostDetails || len(item.Details) > 0
	c.define(t, item)
	c.start(record, time)
	c.out = append(appendID(appendID(append(c.out, tables[t].alias), lane.ID), item.Name.ID), '\n')
}

func (c *canvas) Begin(lane *lanes.Lane, time model.Nanos, item *lanes.Item) {
	c.item(pushState, tableOf(lane, threadStates), lane, time, item)
}

func (c *canvas) End(lane *lanes.Lane, time model.Nanos) {
	c.start(popState, time)
	c.out = append(appendID(append(c.out, tables[tableOf(lane, threadStates)].alias), lane.ID), '\n')
}

// Calls implements lanes.Canvas. While no link is under way, it writes the records itself, which is faster than Begin and
// End.
func (c *canvas) Calls(lane *lanes.Lane, calls []lanes.Call) {
	var room [24]byte
	place := appendID(append(room[:0], ' ', tables[laneStates].alias), lane.ID)
	for _, call := range calls {
		switch quiet := c.underway.Len() == 0; {
		case call.Name == nil && quiet:
			c.out = append(append(c.seconds.Append(append(c.out, '0'+popState, ' '), call.Time), place...), '\n')
		case call.Name == nil:
			c.End(lane, call.Time)
		case quiet && c.isDefined(laneStates, call.Name):
			c.out = append(appendID(append(c.seconds.Append(append(c.out, '0'+pushState, ' '), call.Time), place...), call.Name.ID), '\n')
		default:
			c.Begin(lane, call.Time, &lanes.Item{Name: call.Name, Category: lanes.Region})
		}
	}
}

func (c *canvas) Instant(lane *lanes.Lane, time model.Nanos, item *lanes.Item) {
	c.item(newEvent, tableOf(lane, threadEvents), lane, time, item)
}

var linkTables = [lanes.Categories]table{lanes.Message: messages, lanes.Wake: wakes, lanes.Creation: creations}

func (c *canvas) Arrow(a *lanes.Arrow) {
	c.lostDetails = c.lostDetails || len(a.From.Details) > 0
	l := link{a.ID, a.To.Lane.ID, a.From.Name.ID, linkTables[a.From.Category]}
	c.define(l.table, &a.From.Item)
	c.start(startLink, a.From.Time)
	c.out = appendLink(c.out, l, a.From.Lane.ID)
	c.underway.Add(a.To.Time, 0, l)
}

func (c *canvas) Level(lane *lanes.Lane, time model.Nanos, value float64) {
	c.start(setVariable, time)
	c.out = append(appendID(append(c.out, c.variables[lane]...), lane.Parent.ID), ' ')
	c.out = append(strconv.AppendFloat(c.out, value, 'g', -1, 64), '\n')
}

// finish destroys the containers, each before its parent. They last to the end, as a range may outlive its thread.
func (c *canvas) finish(end model.Nanos) {
	for _, lane := range slices.Backward(c.containers) {
		c.start(destroyContainer, end)
		c.out = fmt.Appendf(c.out, "%s %d\n", containerTypes[lane.Type], lane.ID)
	}
	c.start(destroyContainer, end)
	c.out = fmt.Appendf(c.out, "%s %s\n", runType, theRun)
}

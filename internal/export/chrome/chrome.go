// Package chrome writes the JSON of Chrome's trace events. It has only processes and threads, so each of a thread's
// further lanes poses as a thread.
package chrome

import (
	"io"

	"holdup/internal/export"
	"holdup/internal/export/lanes"
	"holdup/internal/model"
)

// Format is the export.
var Format = export.Format{Name: "chrome", Extensions: []string{".json"}, Write: write}

// opening ends with a first event. Every further one starts with a comma, so that the cores may write in any order.
const opening = `{"displayTimeUnit":"ns","traceEvents":[` + "\n" + `{"ph":"M","name":"exporter","cat":"__metadata","pid":0,"tid":0,"ts":0,"args":{"name":"holdup"}}`

func write(job *export.Job) error {
	scene, err := lanes.Open(job)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(job.Out, opening); err != nil {
		return err
	}
	if err := scene.PaintByThread(func(int) lanes.Canvas { return newCanvas(job) }); err != nil {
		return err
	}
	_, err = io.WriteString(job.Out, "\n]}\n")
	return err
}

type canvas struct {
	encoder
	job      *export.Job
	open     map[*lanes.Lane]*sliceStack
	hadStack bool
}

func newCanvas(job *export.Job) *canvas {
	return &canvas{encoder: encoder{levels: map[*lanes.Lane][]byte{}}, job: job, open: map[*lanes.Lane]*sliceStack{}}
}

func (c *canvas) Drawn() *[]byte { return &c.out }

// placesPerThread is the step between threads' sort indices, which leaves room for their further lanes.
const placesPerThread = 64

func (c *canvas) Declare(lane *lanes.Lane, _ model.Nanos) {
	switch lane.Type {
	case lanes.Process:
		c.metadata(lane, "process", lane.Name, lane.Order)
	case lanes.Thread:
		c.metadata(lane, "thread", lane.Name, lane.Order*placesPerThread)
	case lanes.Slices:
		c.metadata(lane, "thread", lane.Parent.Name+": "+lane.Name, lane.Parent.Order*placesPerThread+1+min(lane.Order, placesPerThread-2))
	}
}

func (c *canvas) noteStack(item *lanes.Item) {
	if item.Stack != model.UnknownStack && !c.hadStack {
		c.hadStack = true
		c.job.Omit("the callers in stacks")
	}
}

func (c *canvas) Instant(lane *lanes.Lane, time model.Nanos, item *lanes.Item) {
	c.start('I', lane, time)
	c.endInstant(item)
}

func (c *canvas) endInstant(item *lanes.Item) {
	c.noteStack(item)
	c.out = c.appendItem(append(c.out, `,"s":"t"`...), item)
}

// Arrow implements lanes.Canvas. DevTools drops a flow that takes no time, so such a one ends a tenth of a nanosecond later.
func (c *canvas) Arrow(a *lanes.Arrow) {
	tenths := ""
	if a.To.Time == a.From.Time {
		tenths = "1"
	}
	c.tip('s', &a.From, "", a.ID)
	c.tip('f', &a.To, tenths, a.ID)
}

// tip writes one end of a flow, and an instant with it, since DevTools binds a flow to an event of the same time and
// category.
func (c *canvas) tip(phase byte, tip *lanes.Tip, tenths string, id uint64) {
	c.start('I', tip.Lane, tip.Time)
	c.out = append(c.out, tenths...)
	c.endInstant(&tip.Item)
	c.start(phase, tip.Lane, tip.Time)
	c.out = appendFlow(append(c.out, tenths...), tip.Category, id)
}

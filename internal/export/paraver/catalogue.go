package paraver

import (
	"fmt"

	"holdup/internal/events"
	"holdup/internal/export"
	"holdup/internal/model"
)

// values has the labels of a type's values. Several types may share them.
type values struct {
	texts map[int64]string
	ids   export.Cache[string, int64]
	next  int64
}

// newValues returns values with labels from 0 on, of which an empty one is no label. id gives out those from next on.
func newValues(next int64, labels ...string) *values {
	v := &values{texts: map[int64]string{}, next: next}
	for value, text := range labels {
		if text != "" {
			v.texts[int64(value)] = text
		}
	}
	return v
}

func newNames() *values { return newValues(1, "End") }

// id returns the value that stands for a text.
func (v *values) id(text string) int64 {
	return v.ids.Get(text, func() int64 {
		v.texts[v.next] = text
		v.next++
		return v.next - 1
	})
}

type eventType struct {
	number uint64
	label  string
	// field is the number between colons.
	field string
	// A value without a label is a plain number, with so many decimals.
	values   *values
	decimals int
	// used says that it occurs. Tools guess the programming model from the types that the .pcf lists.
	used bool
}

// catalogue holds the types of events.
type catalogue struct {
	trace *model.Trace
	types export.Cache[uint64, *eventType]

	application, tracing, threadCall                                                  *eventType
	parallel, barrier, critical, fetching, taskwait, ordered                          *eventType
	sentBytes, isRoot, communicator, ioCall, ioBytes, ioFile                          *eventType
	wait, cause, release, mark, rangeStart, rangeStop, rangeID, virtual, heap, ioTime *eventType
	userFunction, outlined, threadFunction                                            *codeType
	callers, sampled                                                                  *levels

	callsByName export.IDCache[model.NameID, call]
	waitKinds   export.IDCache[int32, int64]
	waits       export.Cache[events.WaitKey, int64]
	threads     export.IDCache[model.ThreadID, int64]
	objects     export.IDCache[model.ObjectID, int64]
	counters    export.Cache[model.NameID, *eventType]
	curves      export.Cache[model.RegionID, *eventType]
	curveNames  *values
}

// The types that are holdup's own.
const (
	firstOwnType   = 91000000
	firstTrackType = 92000000
	firstCurveType = 93000000
)

// The values of threadCall.
const (
	createCall, joinCall, lockCall, conditionCall, barrierCall = 2, 3, 8, 12, 13
	// rwlockCall is not Extrae's, which tells readers from writers.
	rwlockCall = 14
)

func newCatalogue(trace *model.Trace) *catalogue {
	c := &catalogue{trace: trace, curveNames: newValues(0)}
	fixed := func(number uint64, label string, labels ...string) *eventType {
		return c.declare(number, label, newValues(0, labels...))
	}
	c.application = fixed(40000001, "Application", "End", "Begin")
	c.tracing = fixed(40000012, "Tracing", "Disabled", "Enabled")
	c.threadCall = fixed(61000000, "pthread call", []string{
		0: "Outside pthread call", createCall: "pthread_create", joinCall: "pthread_join", lockCall: "pthread_mutex_lock",
		conditionCall: "pthread_cond_wait", barrierCall: "pthread_barrier_wait", rwlockCall: "pthread_rwlock_rdlock or wrlock",
	}...)
	c.parallel = fixed(60000001, "Parallel (OMP)", "close", "", "", "REGION (open)")
	c.barrier = fixed(60000005, "OpenMP barrier", "End", "Begin")
	c.critical = fixed(60000007, "OpenMP unnamed-Lock", "Unlocked status", "", "", "Lock")
	c.fetching = fixed(60000011, "OpenMP Worksharing work dispatcher", "End", "Begin")
	c.taskwait = fixed(60000022, "OMP taskwait", "End", "Begin")
	c.ordered = fixed(60000033, "OpenMP ordered section", "Outside ordered", "", "", "Waiting to enter")
	c.sentBytes = fixed(50100001, "Send Size in MPI Global OP")
	c.isRoot = fixed(50100003, "Root in MPI Global OP")
	c.communicator = fixed(50100004, "Communicator in MPI Global OP")
	c.ioCall = fixed(40000004, "I/O calls", []string{0: "End", 1: "read()", 2: "write()", 11: "open()", 14: "close()", syncCall: "sync"}...)
	c.ioBytes = fixed(40000011, "I/O size")
	c.ioFile = c.declare(40000059, "Filename", newNames())

	ranges := newNames()
	c.wait = c.declare(firstOwnType+1, "Wait", newNames())
	c.cause = c.declare(firstOwnType+2, "Thread that ends the wait", newNames())
	c.release = c.declare(firstOwnType+3, "Released object", newNames())
	c.mark = c.declare(firstOwnType+4, "Mark", newNames())
	c.rangeStart = c.declare(firstOwnType+5, "Range start", ranges)
	c.rangeStop = c.declare(firstOwnType+6, "Range stop", ranges)
	c.rangeID = fixed(firstOwnType+7, "Range id")
	c.virtual = fixed(firstOwnType+8, "Virtual thread")
	c.heap = fixed(firstOwnType+9, "Heap bytes")
	c.ioTime = fixed(firstOwnType+10, "I/O nanoseconds")

	c.outlined = c.declareCode(60000018, 60000118, "Executed OpenMP parallel function", "Executed OpenMP parallel function line and file")
	c.userFunction = c.declareCode(60000019, 60000119, "User function", "User function line")
	c.threadFunction = c.declareCode(60000020, 60000120, "pthread function", "pthread function line and file")
	c.callers = newLevels(70000000, 80000000, 1, "Caller at level %d", "Caller line at level %d")
	c.sampled = newLevels(30000000, 30000100, 0, "Sampled functions (depth %d)", "Sampled line functions (depth %d)")
	return c
}

// declare returns the type with a number, and first creates it if there is none.
func (c *catalogue) declare(number uint64, label string, labels *values) *eventType {
	return c.types.Get(number, func() *eventType {
		return &eventType{number: number, label: label, field: fmt.Sprintf(":%d:", number), values: labels}
	})
}

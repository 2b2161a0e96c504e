package paje

import (
	"fmt"
	"strings"
)

// The records, by the number that starts their lines.
const (
	defineContainerType = iota
	defineStateType
	defineEventType
	defineVariableType
	defineLinkType
	defineValue
	createContainer
	destroyContainer
	pushState
	popState
	newEvent
	setVariable
	startLink
	endLink
)

var records = [...]struct{ name, fields string }{
	defineContainerType: {"DefineContainerType", "Alias Type Name"},
	defineStateType:     {"DefineStateType", "Alias Type Name"},
	defineEventType:     {"DefineEventType", "Alias Type Name"},
	defineVariableType:  {"DefineVariableType", "Alias Type Name Color"},
	defineLinkType:      {"DefineLinkType", "Alias Type StartContainerType EndContainerType Name"},
	defineValue:         {"DefineEntityValue", "Alias Type Name Color"},
	createContainer:     {"CreateContainer", "Time Alias Type Container Name"},
	destroyContainer:    {"DestroyContainer", "Time Type Name"},
	pushState:           {"PushState", "Time Type Container Value"},
	popState:            {"PopState", "Time Type Container"},
	newEvent:            {"NewEvent", "Time Type Container Value"},
	setVariable:         {"SetVariable", "Time Type Container Value"},
	startLink:           {"StartLink", "Time Type Container StartContainer Value Key"},
	endLink:             {"EndLink", "Time Type Container EndContainer Value Key"},
}

// The aliases of the fixed types, and of the one container that holds all others.
const (
	runType, processType, threadType, laneType = "R", "P", "T", "L"
	theRun                                     = "r"
)

// table is a type whose values have names: states, events or links.
type table uint8

const (
	threadStates table = iota
	laneStates
	threadEvents
	laneEvents
	messages
	wakes
	creations
)

var tables = [...]struct {
	alias     byte
	record    int
	of, title string
}{
	threadStates: {'S', defineStateType, threadType, "Activity"},
	laneStates:   {'G', defineStateType, laneType, "Region"},
	threadEvents: {'E', defineEventType, threadType, "Event"},
	laneEvents:   {'K', defineEventType, laneType, "Mark"},
	messages:     {'M', defineLinkType, betweenThreads, "Message"},
	wakes:        {'W', defineLinkType, betweenThreads, "Wake"},
	creations:    {'C', defineLinkType, betweenThreads, "Creation"},
}

const betweenThreads = runType + " " + threadType + " " + threadType

func appendHeader(out []byte) []byte {
	for number, record := range records {
		out = fmt.Appendf(out, "%%EventDef Paje%s %d\n", record.name, number)
		for field := range strings.FieldsSeq(record.fields) {
			sort := "string"
			switch {
			case field == "Time":
				sort = "date"
			case field == "Color":
				sort = "color"
			case field == "Value" && number == setVariable:
				sort = "double"
			}
			out = fmt.Appendf(out, "%% %s %s\n", field, sort)
		}
		out = append(out, "%EndEventDef\n"...)
	}
	parent := "0"
	for _, sort := range [][2]string{{runType, "Run"}, {processType, "Process"}, {threadType, "Thread"}, {laneType, "Lane"}} {
		out = fmt.Appendf(out, "%d %s %s %s\n", defineContainerType, sort[0], parent, sort[1])
		parent = sort[0]
	}
	for _, t := range tables {
		out = fmt.Appendf(out, "%d %c %s %s\n", t.record, t.alias, t.of, t.title)
	}
	return out
}

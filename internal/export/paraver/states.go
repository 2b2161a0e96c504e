package paraver

import "holdup/internal/format"

// state is one of Extrae's thread states.
type state uint8

const (
	idle state = iota
	running
	notCreated
	waitingMessage
	blockingSend
	synchronization
	probing
	forkJoin
	waitingRequest
	blocked
	immediateSend
	immediateReceive
	inputOutput
	groupCommunication
	tracingDisabled
	others
	sendReceive
	memoryTransfer
)

var states = [...]struct{ label, colour string }{
	idle:               {"Idle", "117,195,255"},
	running:            {"Running", "0,0,255"},
	notCreated:         {"Not created", "255,255,255"},
	waitingMessage:     {"Waiting a message", "255,0,0"},
	blockingSend:       {"Blocking Send", "255,0,174"},
	synchronization:    {"Synchronization", "179,0,0"},
	probing:            {"Test/Probe", "0,255,0"},
	forkJoin:           {"Scheduling and Fork/Join", "255,255,0"},
	waitingRequest:     {"Wait/WaitAll", "235,0,0"},
	blocked:            {"Blocked", "0,162,0"},
	immediateSend:      {"Immediate Send", "255,0,255"},
	immediateReceive:   {"Immediate Receive", "100,100,177"},
	inputOutput:        {"I/O", "172,174,41"},
	groupCommunication: {"Group Communication", "255,144,26"},
	tracingDisabled:    {"Tracing Disabled", "2,255,177"},
	others:             {"Others", "192,224,0"},
	sendReceive:        {"Send Receive", "66,66,66"},
	memoryTransfer:     {"Memory transfer", "255,0,96"},
}

// stateOf returns the state of a wait that is not one of the calls that Extrae has a state for.
func stateOf(kind format.WaitKind) state {
	switch kind {
	case format.WaitPool:
		return idle
	case format.WaitJoin, format.WaitChild, format.WaitWorkshare, format.WaitYield, format.WaitSpin:
		return forkJoin
	case format.WaitFile, format.WaitPipe, format.WaitSocket, format.WaitTerminal, format.WaitPoll:
		return inputOutput
	case format.WaitSleep, format.WaitCall, format.WaitSignal:
		return blocked
	case format.WaitCollective:
		return groupCommunication
	case format.WaitMessage:
		return waitingMessage
	case format.WaitInit, format.WaitFinalize, format.WaitWindow, format.WaitTransfer:
		return others
	}
	return synchronization
}

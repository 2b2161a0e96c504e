package perfetto

import (
	"encoding/binary"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"holdup/internal/export"
)

// The fields of Perfetto's messages, named by message and field.
const (
	tracePacket = 1

	packetTimestamp  = 8
	packetSequence   = 10
	packetEvent      = 11
	packetInterned   = 12
	packetFlags      = 13
	packetDescriptor = 60

	trackUUID       = 1
	trackName       = 2
	trackProcess    = 3
	trackThread     = 4
	trackParent     = 5
	trackCounter    = 8
	processPID      = 1
	processCommand  = 2
	processName     = 6
	processLabel    = 8
	threadPID       = 1
	threadTID       = 2
	threadName      = 5
	eventCategory   = 3
	eventDetail     = 4
	eventType       = 9
	eventName       = 10
	eventTrack      = 11
	eventValue      = 44
	eventFlow       = 47
	eventFlowEnd    = 48
	eventStack      = 56
	detailKey       = 1
	detailUnsigned  = 3
	detailSigned    = 4
	detailReal      = 5
	detailAddress   = 7
	detailWords     = 17
	entryID         = 1
	entryText       = 2
	frameFunction   = 2
	frameMapping    = 3
	mappingPath     = 7
	callstackFrames = 2

	internedCategory  = 1
	internedName      = 2
	internedKey       = 3
	internedFunction  = 5
	internedFrame     = 6
	internedCallstack = 7
	internedPath      = 17
	internedMapping   = 19
	internedWords     = 29
)

// The values of enumerations.
const (
	sliceBegin, sliceEnd, instant, counter = 1, 2, 3, 4
	stateCleared, stateNeeded              = 1, 2
)

// wire is a buffer of protobuf fields. Nested messages are encoded in place, since allocating one for each event would be
// too slow.
type wire []byte

func (w wire) number(field protowire.Number, value uint64) wire {
	return binary.AppendUvarint(binary.AppendUvarint(w, uint64(field)<<3), value)
}

func (w wire) fixed(field protowire.Number, bits uint64) wire {
	return protowire.AppendFixed64(protowire.AppendTag(w, field, protowire.Fixed64Type), bits)
}

func (w wire) text(field protowire.Number, text string) wire {
	return protowire.AppendString(protowire.AppendTag(w, field, protowire.BytesType), export.Plain(text))
}

// open starts a message, and returns the place to give to close.
func (w wire) open(field protowire.Number) (wire, int) {
	w = append(binary.AppendUvarint(w, protowire.EncodeTag(field, protowire.BytesType)), 0)
	return w, len(w)
}

// close fills in the length of the message that open started.
func (w wire) close(start int) wire {
	if length := len(w) - start; length < 0x80 {
		w[start-1] = byte(length)
		return w
	}
	return w.closeLong(start)
}

// closeLong makes room for a length of more than one byte.
func (w wire) closeLong(start int) wire {
	var length [binary.MaxVarintLen64]byte
	return slices.Replace(w, start-1, start, length[:binary.PutUvarint(length[:], uint64(len(w)-start))]...)
}

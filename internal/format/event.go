// Package format reads and writes traces: raw, packed and text streams, and the run's manifest.
// The tables that define them are in package spec.
package format

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"holdup/internal/format/spec"
)

// Kind is the code of an event.
type Kind uint8

func (k Kind) String() string { return spec.Events[k].Name }

// Event is one event as stored. An argument is in Numbers or in Blobs, at its place in the table.
// Readers reuse both the event and its blobs.
type Event struct {
	Kind    Kind
	Ticks   uint64
	Numbers [spec.MaxArgs]uint64
	Blobs   [spec.MaxArgs][]byte
}

// Clone returns a copy that outlasts the reader's next event.
func (e *Event) Clone() *Event {
	clone := &Event{Kind: e.Kind, Ticks: e.Ticks, Numbers: e.Numbers}
	for i, arg := range spec.Events[e.Kind].Args {
		if arg.Type.Blob() {
			clone.Blobs[i] = slices.Clone(e.Blobs[i])
		}
	}
	return clone
}

// WaitKind is the code of a kind of wait or blocked call.
type WaitKind uint8

func (k WaitKind) String() string { return spec.Waits[k].Name }

// Rule says how waits of this kind find their cause.
func (k WaitKind) Rule() spec.Rule { return spec.Waits[k].Rule }

// IsContended reports whether a thread that waits so has work of its own, and is only held up. One that waits for a
// signal may instead have nothing to do.
func (k WaitKind) IsContended() bool {
	rule := k.Rule()
	return rule == spec.Lock || rule == spec.Barrier || rule == spec.Message
}

// RunsTasks reports whether a thread may take up tasks while it waits so.
func (k WaitKind) RunsTasks() bool { return k == WaitTaskwait || k.Rule() == spec.Barrier }

func waitKindOf(code uint64) WaitKind {
	if code >= uint64(len(spec.Waits)) {
		return WaitCall
	}
	return WaitKind(code)
}

// DecodeFloat reads an argument of type Float. Reversed, round numbers make short varints.
func DecodeFloat(number uint64) float64 { return math.Float64frombits(bits.ReverseBytes64(number)) }

func encodeFloat(value float64) uint64 { return bits.ReverseBytes64(math.Float64bits(value)) }

// DecodeSigned reads an argument of type Signed.
func DecodeSigned(number uint64) int64 { return int64(number>>1) ^ -int64(number&1) }

func encodeSigned(value int64) uint64 { return uint64(value<<1 ^ value>>63) }

func decodeAddresses(blob []byte) []uint64 {
	var addresses []uint64
	var address uint64
	for len(blob) > 0 {
		delta, size := binary.Varint(blob)
		if size <= 0 {
			break
		}
		address += uint64(delta)
		addresses = append(addresses, address)
		blob = blob[size:]
	}
	return addresses
}

func encodeAddresses(addresses []uint64) []byte {
	var blob []byte
	var previous uint64
	for _, address := range addresses {
		blob = binary.AppendVarint(blob, int64(address-previous))
		previous = address
	}
	return blob
}

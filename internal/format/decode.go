package format

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
	"strings"
	"sync/atomic"

	"holdup/internal/format/spec"
)

var errBadEvent = errors.New("an event is damaged")

// signatures holds each event's arguments by code, as the stream's writer knew them.
type signatures []string

var (
	currentSignatureText = spec.Signatures()
	currentSignatures    = signatures(strings.Split(currentSignatureText, ","))
)

// parsedSignatures is a header's signatures, with their text.
type parsedSignatures struct {
	text       string
	signatures signatures
}

// lastSignatures saves parsing the same text for each of a trace's streams.
var lastSignatures atomic.Pointer[parsedSignatures]

// signatures returns the header's signatures, which the caller must not change.
func (h *HeaderRecord) signatures() signatures {
	text, _, _ := bytes.Cut(h.Signatures[:], []byte{0})
	last := lastSignatures.Load()
	if last == nil || last.text != string(text) {
		last = &parsedSignatures{string(text), strings.Split(string(text), ",")}
		lastSignatures.Store(last)
	}
	return last.signatures
}

// decode visits a chunk's events and returns how many bytes the sound ones take.
func (s signatures) decode(c chunk, visit func(*Event)) (used int, err error) {
	event := &Event{Ticks: c.Ticks}
	var last running
	for next := s.next(c.body, 0, event); next > 0; next = s.next(c.body, used, event) {
		if used = next; int(event.Kind) < len(currentSignatures) {
			last.restore(event)
			visit(event)
		}
	}
	return used, c.endsAt(used)
}

// endsAt tells a chunk's end from an event that cannot be read.
func (c chunk) endsAt(used int) error {
	rest := c.body[used:]
	// In a sealed chunk, a zero with more behind it is no end, but a lost event.
	if len(rest) > 0 && rest[0] != 0 || c.Sealed != 0 && bytes.Count(rest, []byte{0}) < len(rest) {
		return errBadEvent
	}
	return nil
}

// next reads the event at a place into the one before it. It returns the place after it, or 0 if there is no sound one.
func (s signatures) next(body []byte, at int, event *Event) int {
	if at >= len(body) {
		return 0
	}
	code := body[at]
	event.Numbers = [spec.MaxArgs]uint64{}
	if code >= spec.ShortLeave {
		event.Ticks += shortTicks(code)
		if event.Kind = KindLeave; code < spec.ShortEnter {
			return at + 1
		}
		event.Kind = KindEnter
		event.Numbers[0], at = varint(body, at+1)
		return at
	}
	if code == 0 || int(code) >= len(s) {
		return 0
	}
	delta, at := varint(body, at+1)
	event.Kind, event.Ticks = Kind(code), event.Ticks+delta
	signature := s[code]
	if int(code) < len(currentSignatures) && len(signature) < len(currentSignatures[code]) {
		event.Blobs = [spec.MaxArgs][]byte{}
	}
	for i := 0; i < len(signature) && at > 0; i++ {
		var number uint64
		if at < len(body) && body[at] < 0x80 {
			number, at = uint64(body[at]), at+1
		} else if number, at = varint(body, at); at == 0 {
			return 0
		}
		if i < spec.MaxArgs {
			event.Numbers[i] = number
		}
		if signature[i] == 'b' {
			if number > uint64(len(body)-at) {
				return 0
			}
			if i < spec.MaxArgs {
				if event.Blobs[i] = body[at : at+int(number)]; number > MaxText && isText(code, i) {
					event.Blobs[i] = event.Blobs[i][:MaxText]
				}
			}
			at += int(number)
		}
	}
	return at
}

func isText(code byte, arg int) bool {
	return int(code) < len(spec.Events) && arg < len(spec.Events[code].Args) && spec.Events[code].Args[arg].Type == spec.Text
}

func shortTicks(code byte) uint64 {
	return uint64(code%(spec.ShortEnter-spec.ShortLeave)) * spec.ShortTicks
}

// varint returns a number and the place after it, or 0. It takes up to four bytes without a branch on
// their count, which for a time is anybody's guess.
func varint(body []byte, at int) (number uint64, next int) {
	if at+4 <= len(body) {
		word := binary.LittleEndian.Uint32(body[at:])
		if ends := ^word & 0x80808080; ends != 0 {
			word &= ends ^ (ends - 1)
			return uint64(word&0x7f | word>>1&0x3f80 | word>>2&0x1fc000 | word>>3&0xfe00000), at + 1 + bits.TrailingZeros32(ends)/8
		}
	}
	number, size := binary.Uvarint(body[at:])
	if size <= 0 {
		return 0, 0
	}
	return number, at + size
}

// measure returns how many bytes a chunk's sound events take. It is decode for those who want none of them.
func (s signatures) measure(c chunk) (used int, err error) {
	var event Event
	for body := c.body; used < len(body); {
		switch code := body[used]; {
		case code >= spec.ShortLeave && used+1 < len(body) && (code < spec.ShortEnter || body[used+1] < 0x80):
			used += 1 + int(code>>6&1)
		default:
			next := s.next(body, used, &event)
			if next == 0 {
				return used, c.endsAt(used)
			}
			used = next
		}
	}
	return used, nil
}

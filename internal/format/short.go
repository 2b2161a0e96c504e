package format

import (
	"encoding/binary"

	"holdup/internal/format/spec"
)

// decodeShort reads the short form of an enter or a leave, with its code. It returns the size, or -1.
func decodeShort(data []byte, event *Event) int {
	event.Ticks += uint64(data[0]%(spec.ShortEnter-spec.ShortLeave)) * spec.ShortTicks
	event.Numbers = [spec.MaxArgs]uint64{}
	if data[0] < spec.ShortEnter {
		event.Kind = KindLeave
		return 1
	}
	region, size := binary.Uvarint(data[1:])
	if size <= 0 {
		return -1
	}
	event.Kind, event.Numbers[0] = KindEnter, region
	return 1 + size
}

package ctf

import (
	"cmp"
	"encoding/binary"
	"io"

	"holdup/internal/export"
	"holdup/internal/model"
)

// fields is encoded fields, which are little-endian and have no padding.
type fields []byte

func (f fields) u8(value uint8) fields    { return append(f, value) }
func (f fields) u32(value uint32) fields  { return binary.LittleEndian.AppendUint32(f, value) }
func (f fields) u64(value uint64) fields  { return binary.LittleEndian.AppendUint64(f, value) }
func (f fields) and(more fields) fields   { return append(f, more...) }
func (f fields) text(plain string) fields { return append(append(f, plain...), 0) }

func (f fields) flag(value bool) fields {
	if value {
		return append(f, 1)
	}
	return append(f, 0)
}

// fullPacket is the length from which a packet takes no further event. So an event of any size fits.
const fullPacket = 256 << 10

// stream writes one file of packets.
type stream struct {
	out        io.WriteCloser
	background export.BackgroundWriter
	err        error
	number     int
	packet     fields
	// sequence counts the packets before, and first and last are the times of this one's events.
	sequence    uint64
	first, last model.Nanos
}

// start begins another file, with the buffers of the one before.
func (s *stream) start(out io.WriteCloser, number int) {
	s.out = out
	s.background.Out = out
	s.number = number
	s.sequence = 0
}

// head writes the packet's header and context over its first bytes, as the metadata declares them, and returns those bytes.
func (s *stream) head() fields {
	const magic = 0xc1fc1fc1
	bits := uint64(len(s.packet)) * 8
	return s.packet[:0].u32(magic).u32(0).u64(uint64(s.number)).u64(uint64(s.first)).u64(uint64(s.last)).u64(bits).u64(bits).u64(s.sequence).u64(0)
}

// event starts an event, and returns the packet for the caller to add the fields to.
func (s *stream) event(class classID, time model.Nanos, context fields) fields {
	if len(s.packet) >= fullPacket {
		s.flush()
	}
	if len(s.packet) == 0 {
		s.first = time
		s.packet = s.head()
	}
	s.last = time
	return s.packet.u8(uint8(class)).u64(uint64(time)).and(context)
}

func (s *stream) flush() {
	s.head()
	if s.err == nil {
		s.err = s.background.Write((*[]byte)(&s.packet))
	}
	s.packet = s.packet[:0]
	s.sequence++
}

func (s *stream) close() error {
	if len(s.packet) > 0 {
		s.flush()
	}
	return cmp.Or(s.err, s.background.Wait(), s.out.Close())
}

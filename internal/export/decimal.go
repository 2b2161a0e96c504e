package export

import (
	"encoding/binary"
	"slices"
	"strconv"

	"holdup/internal/model"
)

// AppendDecimal appends a time exactly, with a decimal point before its last so many digits: 9 for seconds, or 0 for
// nanoseconds.
func AppendDecimal(out []byte, time model.Nanos, decimals int) []byte {
	const zeros = "000000000"
	start := len(out)
	out = strconv.AppendInt(out, int64(time), 10)
	if decimals == 0 {
		return out
	}
	out = slices.Insert(out, start, []byte(zeros[:max(decimals+1-(len(out)-start), 0)])...)
	return slices.Insert(out, len(out)-decimals, '.')
}

// TimeFormatter is a faster AppendDecimal for times that lie close together. It keeps the text of one time, and changes only the
// last eight digits of that.
type TimeFormatter struct {
	// Decimals is 0, or at least 8.
	Decimals int
	// text is that of some time from base on. It has a fixed size, so that copying it takes no call.
	base   model.Nanos
	text   [32]byte
	length int
}

// Append writes a time.
func (s *TimeFormatter) Append(out []byte, time model.Nanos) []byte {
	const stretch = 100_000_000
	rest, at := uint64(time-s.base), len(out)
	if rest >= stretch || s.length < 9 || cap(out)-at < len(s.text) {
		s.base = time - time%stretch
		s.length = len(AppendDecimal(s.text[:0], time, s.Decimals))
		return append(out, s.text[:s.length]...)
	}
	*(*[32]byte)(out[at : at+32]) = s.text
	out = out[:at+s.length]
	binary.LittleEndian.PutUint64(out[len(out)-8:], eightDigits(rest))
	return out
}

// eightDigits returns the digits of a number below 10^8, with the first in the lowest byte. It splits the number into two
// lanes of four digits, then four of two and eight of one, and divides all lanes at once by a multiplication and a shift.
func eightDigits(number uint64) uint64 {
	fours := number/10000 | number%10000<<32
	hundreds := fours * 10486 >> 20 & 0x7f_0000007f
	twos := hundreds | (fours-100*hundreds)<<16
	tens := twos * 103 >> 10 & 0xf_000f_000f_000f
	return tens | (twos-10*tens)<<8 | 0x30303030_30303030
}

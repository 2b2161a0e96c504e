package format

import (
	"encoding/binary"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"holdup/internal/format/spec"
	"holdup/internal/testenv"
)

func init() { testenv.SeedProperties(100) }

// someBytes are mostly those that calls are made of, so that damage comes late.
var someBytes = rapid.SliceOf(rapid.OneOf(rapid.ByteMin(spec.ShortLeave), rapid.ByteMin(spec.ShortLeave), rapid.SampledFrom([]byte{
	0, 1, 0x7f, byte(KindEnter), byte(KindLeave), byte(KindPush), byte(KindRename),
})))

func TestVarintsReadAsTheLibrarys(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := rapid.SliceOf(rapid.Byte()).Draw(t, "data")
		want, size := binary.Uvarint(data)
		if got, next := varint(data, 0); got != want || next != max(size, 0) {
			t.Fatalf("got %d and %d, want %d and %d", got, next, want, size)
		}
	})
}

func TestTheFastReadersAgreeWithDecode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := chunk{ChunkRecord{Thread: 1}, someBytes.Draw(t, "body")}
		var want, got []string
		used, err := currentSignatures.decode(c, func(event *Event) {
			want = append(want, event.Text(1))
		})
		if measured, measureErr := currentSignatures.measure(c); measured != used || (err == nil) != (measureErr == nil) {
			t.Fatalf("measured %d (%v), want %d (%v)", measured, measureErr, used, err)
		}
		s := &Stream{chunks: func(role uint32, visit func(chunk)) {
			if role == spec.RoleEvents {
				visit(c)
			}
		}}
		copy(s.header.Signatures[:], spec.Signatures())
		s.Events(func(_ uint32, event *Event) { got = append(got, event.Text(1)) })
		if err != nil {
			got = got[:len(got)-1] // the gap
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

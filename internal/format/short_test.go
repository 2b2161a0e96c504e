package format

import (
	"slices"
	"testing"

	"holdup/internal/format/spec"
)

func TestShortFormsLeaveRoomForEveryEvent(t *testing.T) {
	if len(spec.Events) > spec.ShortLeave {
		t.Errorf("%d events, but codes from %d on are the short forms", len(spec.Events), spec.ShortLeave)
	}
}

func TestShortFormsReadAsEnterAndLeave(t *testing.T) {
	type seen struct {
		kind          Kind
		ticks, region uint64
	}
	body := []byte{spec.ShortEnter + 2, 0x81, 0x01, spec.ShortEnter, 7, spec.ShortLeave + 63, byte(KindLeave), 3, spec.ShortEnter, 0x81}
	var got []seen
	used, err := currentSignatures.decode(chunk{ChunkRecord{Ticks: 100}, body}, func(event *Event) {
		got = append(got, seen{event.Kind, event.Ticks, event.Numbers[0]})
	})
	want := []seen{{KindEnter, 116, 129}, {KindEnter, 116, 7}, {KindLeave, 620, 0}, {KindLeave, 623, 0}}
	if !slices.Equal(got, want) || used != 8 || err == nil {
		t.Errorf("read %v in %d bytes (%v), want %v and then an error", got, used, err, want)
	}
}

package ingest

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/model"
)

type weights struct {
	Sink
	got [][2]model.Nanos
}

func (w *weights) AddSample(sample *model.Sample) {
	w.got = append(w.got, [2]model.Nanos{sample.CPU / model.Millisecond, sample.OffCPU / model.Millisecond})
}

func TestSamplesShareWorkByTheCPUClock(t *testing.T) {
	sink := &weights{}
	w := Thread{sink: sink}
	for _, step := range []struct{ work, clock model.Nanos }{
		{2, 2},
		{4, 6},     // split at the middle
		{10, 10},   // 6 ms were off the CPU
		{4, 50},    // a wait used the rest of the CPU time
		{500, 550}, // a long system call put its sample off
	} {
		w.Unread += step.work * model.Millisecond
		w.addSample(model.Sample{}, uint64(step.clock*model.Millisecond))
	}
	w.Unread += model.Second // killed while stuck, with no last reading
	w.finishSamples()
	want := [][2]model.Nanos{{2 + 2, 0}, {2 + 2, 3}, {2 + 2, 3}, {2 + 5, 0}, {495 + 10, 990}}
	if diff := cmp.Diff(want, sink.got); diff != "" {
		t.Errorf("CPU and off-cpu milliseconds (-want +got):\n%s", diff)
	}
}

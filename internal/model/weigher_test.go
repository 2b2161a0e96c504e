package model

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

type weights struct {
	Sink
	got [][2]Nanos
}

func (w *weights) AddSample(sample Sample) {
	w.got = append(w.got, [2]Nanos{sample.CPU / Millisecond, sample.OffCPU / Millisecond})
}

func TestSamplesShareWorkByTheCPUClock(t *testing.T) {
	sink := &weights{}
	w := ThreadDigest{sink: sink}
	for _, step := range []struct{ work, clock Nanos }{
		{2, 2},
		{4, 6},     // split at the middle
		{10, 10},   // 6 ms were off the CPU
		{4, 50},    // a wait used the rest of the CPU time
		{500, 550}, // a long system call put its sample off
	} {
		w.work(step.work * Millisecond)
		w.sample(Sample{}, uint64(step.clock*Millisecond), false)
	}
	w.work(Second) // killed while stuck, with no last reading
	w.finish()
	want := [][2]Nanos{{2 + 2, 0}, {2 + 2, 3}, {2 + 2, 3}, {2 + 5, 0}, {495 + 10, 990}}
	if diff := cmp.Diff(want, sink.got); diff != "" {
		t.Errorf("CPU and off-cpu milliseconds (-want +got):\n%s", diff)
	}
}

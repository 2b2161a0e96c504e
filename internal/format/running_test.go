package format

import (
	"math"
	"slices"
	"testing"

	"holdup/internal/format/spec"
)

func TestRunningArgumentsComeBackAcrossChunks(t *testing.T) {
	var builder Builder
	var written, read []GPUKernel
	for i := range uint64(spec.MaxChunk / 2) {
		kernel := GPUKernel{Start: 1<<50 + 1000*(i^3), Length: i, Call: i ^ 1, Stream: 1}
		if i == 7 {
			kernel.Start = math.MaxUint64
		}
		written = append(written, kernel)
		builder.Add(spec.DeviceThread, kernel.At(i))
		builder.Add(spec.DeviceThread, GPUAwait{Call: i + 1}.At(i))
	}
	builder.Stream().Events(func(_ uint32, event *Event) {
		if event.Kind == KindGPUKernel {
			read = append(read, event.GPUKernel())
		}
	})
	if builder.Size() < 2*spec.MaxChunk || !slices.Equal(read, written) {
		t.Errorf("%d of %d kernels came back from %d bytes, or some have changed", len(read), len(written), builder.Size())
	}
}

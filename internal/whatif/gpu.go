package whatif

import (
	"holdup/internal/analysis/devices"
	"holdup/internal/human"
	"holdup/internal/model"
)

// deviceUse is what a replay cannot tell of the devices.
type deviceUse struct {
	// overlap is the operations' time beyond their devices' own, which they spent side by side.
	overlap                   model.Nanos
	communication, unrecorded model.Nanos
}

// useOfDevices finds that once for all questions.
func (p *Predictor) useOfDevices() *deviceUse {
	if p.deviceUse != nil {
		return p.deviceUse
	}
	use := &deviceUse{}
	_, streams := model.SplitStreams(p.ix.Threads)
	for _, d := range devices.Of(streams) {
		for visit := range d.Sweep(p.ix, model.Interval{End: p.ix.Length}) {
			use.overlap += visit.Length()
			if visit.Sort == model.Communication {
				use.communication += visit.Length()
			}
		}
		use.overlap -= d.Busy + d.Communication
		use.unrecorded += d.Unrecorded
	}
	p.deviceUse = use
	return use
}

// warnOfDevices is for operations whose lengths depend on more than their own code.
func (q *question) warnOfDevices(a *Answer) {
	use := q.useOfDevices()
	if q.matters(use.overlap) {
		a.warn("gpu-overlap", "For %s, several streams ran on one GPU at once. The replay keeps each kernel's length, though kernels slow each other down",
			human.Seconds(use.overlap.Seconds()))
	}
	if q.matters(use.communication) {
		a.warn("gpu-communication", "NCCL's kernels ran for %s, which includes their waiting for other ranks. The replay keeps their lengths, "+
			"so it misses what a faster rank would save the others", human.Seconds(use.communication.Seconds()))
	}
	if q.matters(use.unrecorded) {
		a.warn("gpu-unrecorded", "%s of the GPU's time has no records. The replay changes no kernel in it", human.Seconds(use.unrecorded.Seconds()))
	}
}

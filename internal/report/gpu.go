package report

import (
	"cmp"
	"fmt"
	"slices"

	"holdup/internal/human"
)

// GPU is the part of a report on the devices. Its times are summed over those, and are apart from the core time.
type GPU struct {
	GPUTimes
	// Operations counts the kernels, copies and sets that were timed, and Untimed the launches that were only counted.
	Operations int          `json:"operations"`
	Untimed    int64        `json:"untimed_launches"`
	Devices    []Device     `json:"devices"`
	Kernels    []Kernel     `json:"kernels"`
	Blame      []GPUBlame   `json:"blame"`
	Mistakes   []GPUMistake `json:"mistakes"`
}

// GPUTimes divide a device's time. For each device they add up to the report's Wall.
type GPUTimes struct {
	Busy float64 `json:"busy_seconds"`
	// Communication is the time in which it ran only NCCL's kernels, which includes their waiting for other ranks.
	Communication float64 `json:"communication_seconds"`
	Idle          float64 `json:"idle_seconds"`
	// Unrecorded is the time in which it may have run operations whose records are missing.
	Unrecorded float64 `json:"unrecorded_seconds"`
	// Startup is the time before its first operation, and Ending that after its last.
	Startup float64 `json:"startup_seconds"`
	Ending  float64 `json:"ending_seconds"`
}

// Add adds the times of another device, or of another part of the run.
func (t *GPUTimes) Add(other GPUTimes) {
	t.Busy += other.Busy
	t.Communication += other.Communication
	t.Idle += other.Idle
	t.Unrecorded += other.Unrecorded
	t.Startup += other.Startup
	t.Ending += other.Ending
}

// Active is the recorded time from the first operation to the last.
func (t *GPUTimes) Active() float64 { return t.Busy + t.Communication + t.Idle }

// Share returns the part of the active time that some seconds are.
func (t *GPUTimes) Share(seconds float64) float64 { return seconds / max(t.Active(), 1e-9) }

// Device is one GPU.
type Device struct {
	Host string `json:"host"`
	// Number is what its first process calls it. UUID is empty if it is not known.
	Number int    `json:"number"`
	Name   string `json:"name"`
	UUID   string `json:"uuid"`
	// PIDs and Ranks are those of the processes that used it.
	PIDs    []int `json:"pids"`
	Ranks   []int `json:"ranks,omitempty"`
	Streams int   `json:"streams"`
	GPUTimes
}

// Kernel sums the operations of one name. Its Kind is kernel, copy, set or communication.
type Kernel struct {
	Name    string  `json:"name"`
	Kind    string  `json:"kind"`
	Calls   int     `json:"calls"`
	Seconds float64 `json:"seconds"`
	// Wait is how long threads waited for it.
	Wait  float64 `json:"wait_seconds"`
	Bytes int64   `json:"bytes,omitempty"`
	// Launch is the code that launched most of its time.
	Launch Code `json:"launched_from"`
}

// GPUBlame is the idle time that is charged to one function. Its line is the one with the largest share.
type GPUBlame struct {
	Code
	Idle float64 `json:"idle_seconds"`
	// Saving is the run time that hiding this code behind the device's work could save. Only the leading rows of a whole run have one.
	Saving *float64 `json:"saving_seconds,omitempty"`
	Region string   `json:"region"`
	// Note says more, in words that may change.
	Note string `json:"note"`
}

// The kinds of mistake.
const (
	SyncEachStep = "synchronisation"
	PageableCopy = "pageable-copy"
	ShortKernels = "short-kernels"
)

// GPUMistake is a usual way to waste a device, at one line.
type GPUMistake struct {
	Kind string `json:"kind"`
	Code
	// Count is how often it happened, and Seconds the device's time that it concerns.
	Count   int     `json:"count"`
	Seconds float64 `json:"seconds"`
	Bytes   int64   `json:"bytes,omitempty"`
	// Note says what happened, and Advice what usually fixes that. Finish writes both.
	Note   string `json:"note"`
	Advice string `json:"advice"`
}

// UsedGPU reports whether a device did enough for the verdict to be about it.
func (r *Report) UsedGPU() bool {
	const manyOperations = 100
	g := r.GPU
	if g == nil {
		return false
	}
	return g.Busy+g.Communication >= r.Wall/100 || int64(g.Operations)+g.Untimed >= manyOperations && g.Active()+g.Unrecorded >= r.Wall/10
}

// IdleForInput is the core time that was free for want of requests or input, and not because threads waited for a device.
func (r *Report) IdleForInput() float64 { return max(0, r.Idle-r.GPUWait) }

// finish drops the mistakes that are too small or rare to matter, and describes the others.
func (g *GPU) finish() {
	const often, leastShare = 10, 0.05
	// Many lines may each launch a few short kernels, and one remedy serves all. So those are one mistake, at its largest line.
	var short GPUMistake
	kept := []GPUMistake{}
	for _, m := range g.Mistakes {
		switch {
		case m.Kind != ShortKernels:
			kept = append(kept, m)
		case short.Count == 0:
			short = m
		default:
			short.Count += m.Count
			short.Seconds += m.Seconds
		}
	}
	g.Mistakes = slices.DeleteFunc(append(kept, short), func(m GPUMistake) bool {
		return m.Count == 0 || m.Count < often && m.Kind != PageableCopy || g.Share(m.Seconds) < leastShare
	})
	slices.SortStableFunc(g.Mistakes, func(a, b GPUMistake) int { return cmp.Compare(b.Seconds, a.Seconds) })
	for i := range g.Mistakes {
		g.Mistakes[i].describe()
	}
}

func (m *GPUMistake) describe() {
	seconds := human.Seconds(m.Seconds)
	switch m.Kind {
	case SyncEachStep:
		m.Note = fmt.Sprintf("%v waited %s until the GPU had nothing left to do, which cost it up to %s.", m.Code, human.Plural(m.Count, "time"), seconds)
		m.Advice = "Queue the next step before you wait for this one, or read results such as loss.item() only every so many steps."
	case PageableCopy:
		m.Note = fmt.Sprintf("%v copied %s between the GPU and pageable memory, which took %s.", m.Code, human.Bytes(uint64(m.Bytes)), seconds)
		m.Advice = "Use pinned memory (cudaMallocHost, or pin_memory=True with non_blocking=True): such copies are faster, and can overlap other work."
	case ShortKernels:
		m.Note = fmt.Sprintf("%s ended before the host had launched the next, which left the GPU idle for %s. The largest part is launched from %v.",
			human.Plural(m.Count, "short kernel"), seconds, m.Code)
		m.Advice = "Give each kernel more work, fuse kernels (torch.compile), or launch them together as a CUDA graph."
	}
}

package overview

import (
	"math/bits"
	"sync"

	"holdup/internal/analysis/blame"
	"holdup/internal/model"
)

// Cores has the mean use of all hosts' cores, in columns of 2^Level nanoseconds.
type Cores struct {
	Level                     int
	Working, Idle, Unrecorded []float32
	Lost                      []Loss
}

// Loss is the cores that were lost under one of the report's kinds.
type Loss struct {
	Kind  string    `json:"kind"`
	Cores []float32 `json:"cores"`
}

// LevelOf returns the Level for a run of some length: a column is no shorter than a microsecond, and there are at most 2^17.
func LevelOf(length model.Nanos) int { return max(10, bits.Len64(uint64(length))-17) }

// sums takes steps in any order, each in constant time, however many columns it spans.
type sums struct {
	mutex                     sync.Mutex
	level, columns            int
	working, idle, unrecorded curve
	lost                      [256]curve // by kind
}

// curve says for each column how a rate changes within it, and what those changes add to the column itself.
type curve []struct{ change, part float64 }

func newSums(length model.Nanos) *sums {
	level := LevelOf(length)
	return &sums{level: level, columns: int(length>>level) + 1}
}

// step is an interval in which a curve has a rate.
type step struct {
	model.Interval
	curve *curve
	rate  float64
}

func (s *sums) add(steps ...step) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	width := float64(int64(1) << s.level)
	change := func(to curve, time model.Nanos, rate float64) {
		column := min(int(time>>s.level), s.columns)
		to[column].change += rate
		to[column].part += rate * float64(model.Nanos(column+1)<<s.level-time) / width
	}
	for _, step := range steps {
		if step.Length() == 0 {
			continue
		}
		if *step.curve == nil {
			*step.curve = make(curve, s.columns+1)
		}
		change(*step.curve, step.Begin, step.rate)
		change(*step.curve, step.End, -step.rate)
	}
}

// observer implements blame.Observer. It passes its steps on in batches, as many sweeps share the sums.
type observer struct {
	sums  *sums
	steps []step
}

func (s *sums) observe(model.Interval) blame.Observer { return &observer{sums: s} }

func (o *observer) Add(during model.Interval, use blame.Use) {
	const batch = 1024
	add := func(to *curve, rate float64) {
		if rate != 0 {
			o.steps = append(o.steps, step{during, to, rate})
		}
	}
	add(&o.sums.working, use.Working)
	add(&o.sums.idle, use.Idle)
	add(&o.sums.unrecorded, use.Unrecorded)
	for _, loss := range use.Losses {
		add(&o.sums.lost[loss.Kind], loss.Cores)
	}
	if len(o.steps) >= batch {
		o.Merge()
	}
}

func (o *observer) Merge() {
	o.sums.add(o.steps...)
	o.steps = o.steps[:0]
}

func (s *sums) cores() Cores {
	c := Cores{Level: s.level, Working: s.working.means(), Idle: s.idle.means(), Unrecorded: s.unrecorded.means()}
	for kind, lost := range &s.lost {
		if lost != nil {
			c.Lost = append(c.Lost, Loss{blame.Kind(kind).String(), lost.means()})
		}
	}
	return c
}

// means is empty for a rate that was always 0.
func (c curve) means() []float32 {
	const noise = 1e-7 // what adding and taking away leaves behind
	means := make([]float32, max(0, len(c)-1))
	var rate float64
	for column := range means {
		if mean := rate + c[column].part; mean > noise {
			means[column] = float32(mean)
		}
		rate += c[column].change
	}
	return means
}

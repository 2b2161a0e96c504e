package resources

import "holdup/internal/model"

// curve takes levels in any order, and keeps the highest and the last of each slice of time.
type curve struct {
	life   model.Interval
	before Level // the last one before the life
	slices []slice
}

type slice struct {
	highest uint64
	last    Level
	used    bool
}

func newCurve(life model.Interval, points int, initial uint64) *curve {
	return &curve{life, Level{Bytes: initial}, make([]slice, points)}
}

func (c *curve) width() model.Nanos {
	return max(1, (c.life.Length()+model.Nanos(len(c.slices))-1)/model.Nanos(len(c.slices)))
}

func (c *curve) add(level Level) {
	if level.Time < c.life.Begin {
		if level.Time >= c.before.Time {
			c.before = level
		}
		return
	}
	s := &c.slices[min(int((level.Time-c.life.Begin)/c.width()), len(c.slices)-1)]
	if s.highest, s.used = max(s.highest, level.Bytes), true; level.Time >= s.last.Time {
		s.last = level
	}
}

func (c *curve) levels() (levels []Level, last Level) {
	last = c.before
	for i, s := range c.slices {
		levels = append(levels, Level{c.life.Begin + model.Nanos(i)*c.width(), max(last.Bytes, s.highest)})
		if s.used {
			last = s.last
		}
	}
	return levels, last
}

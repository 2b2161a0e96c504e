package model

import "math"

// Curve sums up the values that a program reported under one name. Values that are not finite are only counted.
type Curve struct {
	Values, Finite       int64
	Min, Max, Mean, Last float64
	LastTime             Nanos
}

// Add adds a value that was reported at a time.
func (c *Curve) Add(value float64, time Nanos) {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		c.Values++
		return
	}
	c.Merge(Curve{Values: 1, Finite: 1, Min: value, Max: value, Mean: value, Last: value, LastTime: time})
}

// Merge adds another's values.
func (c *Curve) Merge(other Curve) {
	c.Values += other.Values
	if other.Finite == 0 {
		return
	}
	if c.Finite == 0 {
		c.Min, c.Max = other.Min, other.Max
	}
	if c.Finite == 0 || other.LastTime >= c.LastTime {
		c.Last, c.LastTime = other.Last, other.LastTime
	}
	c.Finite += other.Finite
	c.Min = min(c.Min, other.Min)
	c.Max = max(c.Max, other.Max)
	share := float64(other.Finite) / float64(c.Finite) // a sum could overflow
	c.Mean = min(max(c.Mean*(1-share)+other.Mean*share, c.Min), c.Max)
}

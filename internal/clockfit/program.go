package clockfit

import (
	"math"
	"slices"
)

// order is one constraint. from and to are the places of two clocks' offsets, each followed by its drift,
// and the times of cause and effect run from -1 to 1.
type order struct {
	from, to             int
	cause, effect, delay float64
}

// gain is how much some values add to the delay. The last is the slack, which all orders share.
func (o *order) gain(values []float64) float64 {
	return values[o.to] - values[o.from] + o.effect*values[o.to+1] - o.cause*values[o.from+1] + values[len(values)-1]
}

// spread is the transpose of gain.
func (o *order) spread(amount float64, into []float64) {
	into[o.to], into[o.to+1] = into[o.to]+amount, into[o.to+1]+amount*o.effect
	into[o.from], into[o.from+1] = into[o.from]-amount, into[o.from+1]-amount*o.cause
	into[len(into)-1] += amount
}

// program minimises penalty × slack + Σ regularisation × value² / 2 - Σ log(margin). At a penalty of 0, the slack is fixed.
type program struct {
	orders                 []order
	values, regularisation []float64
	penalty                float64
}

func (p *program) cost(values []float64) float64 {
	cost := p.penalty * values[len(values)-1]
	for i, value := range values {
		cost += p.regularisation[i] * value * value / 2
	}
	for i := range p.orders {
		margin := p.orders[i].delay + p.orders[i].gain(values)
		if margin <= 0 {
			return math.Inf(1)
		}
		cost -= math.Log(margin)
	}
	return cost
}

// minimise takes Newton's steps, each halved until it is an improvement.
func (p *program) minimise() {
	const mostSteps, enough, shortest = 60, 1e-3, 1e-9
	cost := p.cost(p.values)
	for range mostSteps {
		step, next := p.newton(), slices.Clone(p.values)
		before := cost
		for length := 1.0; length > shortest && cost == before; length /= 2 {
			for i := range next {
				next[i] = p.values[i] + length*step[i]
			}
			if tried := p.cost(next); tried < before {
				cost = tried
				copy(p.values, next)
			}
		}
		if before-cost < enough || p.penalty > 0 && p.values[len(p.values)-1] < 0 {
			return
		}
	}
}

// newton solves for the step by conjugate gradients, which need no matrix of all clocks by all.
func (p *program) newton() []float64 {
	const mostRounds, tolerance = 400, 1e-8
	size := len(p.values)
	step, rest, diagonal, weights := make([]float64, size), make([]float64, size), slices.Clone(p.regularisation), make([]float64, len(p.orders))
	for i, value := range p.values {
		rest[i] = -p.regularisation[i] * value
	}
	rest[size-1] = -p.penalty
	for i := range p.orders {
		o := &p.orders[i]
		pull := 1 / (o.delay + o.gain(p.values))
		o.spread(pull, rest)
		weights[i] = pull * pull
		for _, at := range []int{o.from, o.to} {
			diagonal[at], diagonal[at+1] = diagonal[at]+weights[i], diagonal[at+1]+weights[i]*o.cause*o.cause
		}
		diagonal[size-1] += weights[i]
	}
	if p.penalty == 0 {
		diagonal[size-1] = math.Inf(1)
	}
	direction, curved := make([]float64, size), make([]float64, size)
	var first, previous float64
	for round := range mostRounds {
		var left float64
		for i := range rest {
			left += rest[i] * rest[i] / diagonal[i]
		}
		if first = max(first, left); left <= tolerance*first {
			break
		}
		for i := range direction {
			if round > 0 {
				direction[i] *= left / previous
			}
			direction[i] += rest[i] / diagonal[i]
			curved[i] = p.regularisation[i] * direction[i]
		}
		for i := range p.orders {
			p.orders[i].spread(weights[i]*p.orders[i].gain(direction), curved)
		}
		var curvature float64
		for i := range direction {
			curvature += direction[i] * curved[i]
		}
		for i := range step {
			step[i], rest[i] = step[i]+left/curvature*direction[i], rest[i]-left/curvature*curved[i]
		}
		previous = left
	}
	return step
}

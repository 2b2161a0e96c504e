package tiles

import (
	"math"

	"holdup/internal/view/overview"
	"holdup/internal/view/tiles/pyramid"
)

func stripOf(c *overview.Cores, tile pyramid.Tile) *Strip {
	at := func(means []float32) []float32 { return resampled(means, c.Level, tile) }
	strip := &Strip{at(c.Working), []overview.Loss{}, at(c.Idle), at(c.Unrecorded)}
	for _, loss := range c.Lost {
		strip.Lost = append(strip.Lost, overview.Loss{Kind: loss.Kind, Cores: at(loss.Cores)})
	}
	return strip
}

// resampled returns a tile's means from those of the columns of another level.
func resampled(means []float32, level int, tile pyramid.Tile) []float32 {
	const perCore = 1e4 // Further digits would only lengthen the answer.
	columns, count := make([]float32, pyramid.Columns), int64(1)<<max(0, tile.Level-level)
	for column := range columns {
		first := min(int64(tile.Interval().Begin)+int64(column)<<tile.Level, int64(len(means))<<level) >> level
		var sum float64
		for _, mean := range means[first:min(first+count, int64(len(means)))] {
			sum += float64(mean)
		}
		columns[column] = float32(math.Round(sum/float64(count)*perCore) / perCore)
	}
	return columns
}

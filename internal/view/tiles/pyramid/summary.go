package pyramid

import (
	"iter"
	"math"
	"math/bits"

	"holdup/internal/model"
)

// Form says how a row's records are summed up, and so what a summary's planes hold.
type Form uint8

// The forms.
const (
	// Shares has the time in each plane. A record's goes to the plane Extra, but for Value nanoseconds of it,
	// which are spread evenly and go to the next plane.
	Shares Form = iota
	// Slices has the time Covered by those that are not wide, and the label Prevailing in it: that of its majority, if there is one.
	Slices
	// Instants has their Count, and the First.
	Instants
	// Values has a Count above 0 where there is a value, and the Extremes. A record's Value is from ValueOf.
	Values
)

// MaxPlanes bounds the planes of Shares.
const MaxPlanes = 12

// The planes of the other forms.
const (
	amountPlane = iota
	labelPlane
	votesPlane

	timePlane, valuePlane, extraPlane = 2, 3, 4
	minPlane, maxPlane                = 1, 2
)

var planesOf = [...]uint{Slices: 1<<3 - 1, Instants: 1<<5 - 1, Values: 1<<3 - 1}

// wideColumns is how wide a slice must be to be listed by itself.
const wideColumns = 2

// Summary is what one row has in a tile, or the sum of several rows of Shares.
type Summary struct {
	Tile Tile
	// Wide lists the slices of at least two columns, whole, but for those with the label 0. Shares count them in the planes too.
	Wide []Record

	planes [MaxPlanes][Columns]int64
	used   uint // a bit for each plane that is not all zero
}

// Reset empties the summary for a tile.
func (s *Summary) Reset(tile Tile) {
	for _, plane := range s.Planes() {
		clear(plane[:])
	}
	s.Tile, s.Wide, s.used = tile, s.Wide[:0], 0
}

// Empty reports whether nothing has been added.
func (s *Summary) Empty() bool { return s.used == 0 && len(s.Wide) == 0 }

// Planes yields those in use, in order.
func (s *Summary) Planes() iter.Seq2[int, *[Columns]int64] {
	return func(yield func(int, *[Columns]int64) bool) {
		for left := s.used; left != 0; left &= left - 1 {
			if plane := bits.TrailingZeros(left); !yield(plane, &s.planes[plane]) {
				return
			}
		}
	}
}

// Covered is the time that Slices cover in a column.
func (s *Summary) Covered(column int) model.Nanos { return model.Nanos(s.planes[amountPlane][column]) }

// Prevailing is the label that stands for a column of Slices.
func (s *Summary) Prevailing(column int) int32 { return int32(s.planes[labelPlane][column]) }

// Count is the number of Instants or Values in a column.
func (s *Summary) Count(column int) int64 { return s.planes[amountPlane][column] }

// First is the first of a column's Instants.
func (s *Summary) First(column int) Record {
	time := model.Nanos(s.planes[timePlane][column])
	return Record{model.Interval{Begin: time, End: time}, s.Prevailing(column), s.planes[valuePlane][column], s.planes[extraPlane][column]}
}

// Extremes are those of a column's Values.
func (s *Summary) Extremes(column int) (least, most float64) {
	return floatOf(s.planes[minPlane][column]), floatOf(s.planes[maxPlane][column])
}

// ValueOf returns the Value of a finite number. It keeps their order.
func ValueOf(number float64) int64 { return flipNegative(int64(math.Float64bits(number))) }

func floatOf(value int64) float64 { return math.Float64frombits(uint64(flipNegative(value))) }

func flipNegative(n int64) int64 { return n ^ n>>63&math.MaxInt64 }

// parts yields the columns that an interval has time in, with its part of each.
func (t Tile) parts(during model.Interval) iter.Seq2[int, model.Interval] {
	return func(yield func(int, model.Interval) bool) {
		during = during.Within(t.Interval())
		for begin := during.Begin; begin < during.End; {
			end := min(during.End, (begin>>t.Level+1)<<t.Level)
			if !yield(t.column(begin), model.Interval{Begin: begin, End: end}) {
				return
			}
			begin = end
		}
	}
}

func (t Tile) column(time model.Nanos) int { return int(time>>t.Level) & (Columns - 1) }

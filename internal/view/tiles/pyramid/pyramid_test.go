package pyramid

import (
	"bytes"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"holdup/internal/model"
	"holdup/internal/testenv"
)

func init() { testenv.SeedProperties(40) }

// anyRecords has bursts of all densities, with gaps and instants.
func anyRecords(random *rand.Rand, form Form, count int) []Record {
	records, scale, favourite := make([]Record, count), int64(1), int32(1)
	var now model.Nanos
	for i := range records {
		if random.IntN(700) == 0 {
			scale, favourite = 1<<random.IntN(24), 1+random.Int32N(70)
		}
		r := &records[i]
		r.Begin, r.Label = now+model.Nanos(random.Int64N(scale)*random.Int64N(2)), favourite
		if r.End = r.Begin; form != Instants {
			r.End += model.Nanos(random.Int64N(scale))
		}
		if now = r.End; random.IntN(3) == 0 {
			r.Label = 1 + random.Int32N(70)
		}
		if r.Value, r.Extra = ValueOf(random.NormFloat64()), random.Int64N(MaxPlanes-1); form == Shares {
			r.Value = random.Int64N(int64(r.Length())+1) * random.Int64N(2)
		}
	}
	return records
}

type written struct {
	Records []Record
	Row     Row
	top     Tile
	data    []byte
}

// write interleaves the row with another, so that its blocks are not all neighbours.
func write(t rapid.TB, dir string, form Form, records []Record) *written {
	file, err := os.Create(filepath.Join(dir, "rows"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	out := NewFile(file, records[len(records)-1].End)
	row, other := out.NewRow(form), out.NewRow(form)
	for _, r := range records {
		row.Add(r)
		other.Add(r)
	}
	w := &written{Records: records, top: out.top}
	other.Finish(&Summary{})
	if err := out.Close(new(row.Finish(&Summary{}))); err != nil {
		t.Fatal(err)
	}
	if w.data, err = os.ReadFile(file.Name()); err == nil {
		err = ReadDirectory(w.file(), &w.Row)
	}
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func (w *written) file() *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(w.data), 0, int64(len(w.data)))
}

// checkTiles checks, at every level, the tile around some record against the records that touch each column.
func checkTiles(outer *testing.T, form Form, check func(t *rapid.T, s *Summary, column int, during model.Interval, records []Record)) {
	dir := outer.TempDir()
	rapid.Check(outer, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		w := write(t, dir, form, anyRecords(random, form, rapid.SampledFrom([]int{1, blockLength, 900, 9000}).Draw(t, "count")))
		around := w.Records[random.IntN(len(w.Records))].Begin
		var reader Reader
		var s Summary
		for level := range w.top.Level + 3 {
			s.Reset(Tile{level, int64(around >> level / Columns)})
			if reader.Add(&s, w.file(), []Row{w.Row}, nil); reader.Err != nil {
				t.Fatal(reader.Err)
			}
			inTile := touchingRecords(w.Records, s.Tile.Interval())
			for column := range Columns {
				begin := s.Tile.Interval().Begin + model.Nanos(column)*s.Tile.Width()
				during := model.Interval{Begin: begin, End: begin + s.Tile.Width()}
				check(t, &s, column, during, touchingRecords(inTile, during))
			}
			wide := slices.DeleteFunc(slices.Clone(inTile), func(r Record) bool { return r.Length() < wideColumns*s.Tile.Width() })
			if form != Values && !slices.Equal(s.Wide, wide) {
				t.Fatalf("%v has the wide slices %v, want %v", s.Tile, s.Wide, wide)
			}
		}
	})
}

func touchingRecords(records []Record, during model.Interval) []Record {
	first := slices.IndexFunc(records, func(r Record) bool { return r.End > during.Begin || r.Begin >= during.Begin })
	if first < 0 {
		return nil
	}
	if count := slices.IndexFunc(records[first:], func(r Record) bool { return r.Begin >= during.End }); count >= 0 {
		return records[first:][:count]
	}
	return records[first:]
}

func TestSharesAreTheRecordsTimeAtAnyLevel(t *testing.T) {
	checkTiles(t, Shares, func(t *rapid.T, s *Summary, column int, during model.Interval, records []Record) {
		var want, got [MaxPlanes]float64
		for _, r := range records {
			time := float64(r.Within(during).Length())
			spread := float64(r.Value) * time / max(1, float64(r.Length()))
			want[r.Extra], want[r.Extra+1] = want[r.Extra]+time-spread, want[r.Extra+1]+spread
		}
		for plane, times := range s.Planes() {
			got[plane] = float64(times[column])
		}
		var surplus float64
		for plane := range want {
			// The two records that the column's edges cut may each round a nanosecond into the next plane.
			if surplus += got[plane] - want[plane]; math.Abs(got[plane]-want[plane]) > 2 {
				t.Fatalf("%v, column %d has %v, want %v", s.Tile, column, got, want)
			}
		}
		if math.Abs(surplus) > 0.01 {
			t.Fatalf("%v, column %d has %v ns too many", s.Tile, column, surplus)
		}
	})
}

func TestNarrowSlicesCoverTheirTimeAndAMajorityPrevails(t *testing.T) {
	checkTiles(t, Slices, func(t *rapid.T, s *Summary, column int, during model.Interval, records []Record) {
		var covered model.Nanos
		byLabel := map[int32]model.Nanos{}
		for _, r := range records {
			if r.Length() < wideColumns*s.Tile.Width() {
				covered += r.Within(during).Length()
				byLabel[r.Label] += r.Within(during).Length()
			}
		}
		if s.Covered(column) != covered || covered > 0 && byLabel[s.Prevailing(column)] == 0 {
			t.Fatalf("%v, column %d has %d ns of label %d, want %v", s.Tile, column, s.Covered(column), s.Prevailing(column), byLabel)
		}
		for label, time := range byLabel {
			if 2*time > covered && s.Prevailing(column) != label {
				t.Fatalf("%v, column %d has label %d, want that of %v", s.Tile, column, s.Prevailing(column), byLabel)
			}
		}
	})
}

func TestInstantsAreCountedAndTheFirstIsKept(t *testing.T) {
	checkTiles(t, Instants, func(t *rapid.T, s *Summary, column int, _ model.Interval, records []Record) {
		if s.Count(column) != int64(len(records)) || len(records) > 0 && s.First(column) != records[0] {
			t.Fatalf("%v, column %d has %d from %v on, want %v", s.Tile, column, s.Count(column), s.First(column), records)
		}
	})
}

func TestValuesKeepTheirExtremes(t *testing.T) {
	checkTiles(t, Values, func(t *rapid.T, s *Summary, column int, _ model.Interval, records []Record) {
		wantLeast, wantMost := math.Inf(1), math.Inf(-1)
		for _, r := range records {
			wantLeast, wantMost = min(wantLeast, floatOf(r.Value)), max(wantMost, floatOf(r.Value))
		}
		if least, most := s.Extremes(column); s.Count(column) > 0 != (len(records) > 0) || len(records) > 0 && (least != wantLeast || most != wantMost) {
			t.Fatalf("%v, column %d goes from %v to %v, want %v to %v", s.Tile, column, least, most, wantLeast, wantMost)
		}
	})
}

func TestFindAgreesWithAScan(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		w := write(t, dir, Slices, anyRecords(random, Slices, 3000))
		for range 20 {
			label, within := 1+random.Int32N(71), model.Interval{Begin: w.Records[random.IntN(3000)].Begin, End: w.Records[random.IntN(3000)].End}
			var labels Labels
			labels.Add(label)
			all := slices.DeleteFunc(slices.Clone(w.Records), func(r Record) bool { return r.Label != label || r.Begin < within.Begin || r.Begin >= within.End })
			first, found := new(Reader).Find(w.file(), &w.Row, &labels, within, false)
			last, _ := new(Reader).Find(w.file(), &w.Row, &labels, within, true)
			if found != (len(all) > 0) || found && (first != all[0] || last != all[len(all)-1]) {
				t.Fatalf("found %v and %v, of %v", first, last, all)
			}
		}
	})
}

// countingFile counts the bytes that are read.
type countingFile struct {
	io.ReaderAt
	read int
}

func (f *countingFile) ReadAt(data []byte, offset int64) (int, error) {
	f.read += len(data)
	return f.ReaderAt.ReadAt(data, offset)
}

func TestNoTileReadsMuchOfALongRow(t *testing.T) {
	w := write(t, t.TempDir(), Shares, anyRecords(rand.New(rand.NewPCG(1, 0)), Shares, 100_000))
	for level := range w.top.Level + 1 {
		s, file := Summary{Tile: Tile{level, int64(w.Records[50_000].Begin >> level / Columns)}}, countingFile{ReaderAt: w.file()}
		if new(Reader).Add(&s, &file, []Row{w.Row}, nil); file.read > 16<<10 {
			t.Errorf("%v reads %d bytes", s.Tile, file.read)
		}
	}
}

func TestAFailedReadIsAnErrorAndNoAnswer(t *testing.T) {
	w := write(t, t.TempDir(), Shares, anyRecords(rand.New(rand.NewPCG(1, 0)), Shares, 2000))
	for _, tile := range []Tile{w.top, {0, int64(w.Records[1999].Begin / Columns)}} {
		s, reader := Summary{Tile: tile}, Reader{}
		if reader.Add(&s, bytes.NewReader(nil), []Row{w.Row}, nil); !errors.Is(reader.Err, io.EOF) || !s.Empty() {
			t.Errorf("%v: got %v", tile, reader.Err)
		}
	}
}

func TestAStoredSumIsThatOfItsRows(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "rows"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	out, random := NewFile(file, 100*model.Second), rand.New(rand.NewPCG(1, 0))
	var rows []Row
	for range 3 * manyRows {
		row := out.NewRow(Shares)
		for _, r := range anyRecords(random, Shares, random.IntN(4000)) {
			row.Add(r)
		}
		rows = append(rows, row.Finish(&Summary{}))
	}
	sum := out.Sum(rows)
	if len(sum) < 10 {
		t.Fatalf("only %d tiles are stored", len(sum))
	}
	for _, stored := range sum {
		got, want, reader := Summary{Tile: stored.Tile}, Summary{Tile: stored.Tile}, Reader{}
		reader.Add(&got, file, nil, sum)
		if reader.Add(&want, file, rows, nil); reader.Err != nil || got.planes != want.planes {
			t.Fatalf("%v differs: %v", stored.Tile, reader.Err)
		}
	}
}

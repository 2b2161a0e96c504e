package store_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"

	"pgregory.net/rapid"

	"holdup/internal/model"
	"holdup/internal/store"
)

type record struct {
	model.Interval
	Number       int64
	Stack, Other int32
}

func drawRecords(t *rapid.T) (records []record) {
	var time model.Nanos
	chance := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	for range rapid.SampledFrom([]int{0, 1, 127, 128, 129, 700}).Draw(t, "count") {
		begin := time + model.Nanos(chance.IntN(3))
		time = begin + model.Nanos(chance.IntN(2)*chance.IntN(1<<chance.IntN(40)))
		records = append(records, record{model.Interval{Begin: begin, End: time}, int64(chance.Uint64()) >> chance.IntN(64), int32(chance.IntN(4)), int32(chance.Uint32()) >> chance.IntN(99)})
	}
	return records
}

func read(s *store.Store, table store.Table[record]) (records []record) {
	cursor := table.Cursor(s, nil)
	for r := range cursor.All() {
		records = append(records, *r)
	}
	return records
}

func tableOf(s *store.Store, records []record) store.Table[record] {
	b := store.NewBuilder[record](s, store.Intervals(1))
	for _, r := range records {
		b.Append(r)
	}
	return b.Finish()
}

func TestATableHasWhatWasAppendedAndEdited(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, records := store.New(0), drawRecords(t)
		half := slices.Clone(records[:len(records)/2])
		first := tableOf(s, half)
		b := store.Extend(s, first)
		for i := len(half); i < len(records); i++ {
			b.Append(records[i])
			if i%50 == 0 {
				at := rapid.IntRange(0, i).Draw(t, "edited")
				b.Edit(at).Other++
				records[at].Other++
			}
		}
		if got := read(s, b.Finish()); !slices.Equal(got, records) {
			t.Errorf("the table has %v, not %v", got, records)
		}
		if got := read(s, first); !slices.Equal(got, half) {
			t.Errorf("the table that was extended now has %v, not %v", got, half)
		}
	})
}

func TestSearchesAgreeWithGoingThroughAllRecords(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, records := store.New(0), drawRecords(t)
		table := tableOf(s, records)
		cursor := table.Cursor(s, nil)
		for range 20 {
			var time model.Nanos
			if len(records) > 0 {
				time = rapid.SampledFrom(records).Draw(t, "near").End + model.Nanos(rapid.IntRange(-1, 1).Draw(t, "off"))
			}
			if got, want := cursor.After(time), sort.Search(len(records), func(i int) bool { return records[i].End > time }); got != want {
				t.Fatalf("the first record after %d is %d, not %d", time, got, want)
			}
			length, within := model.Nanos(1)<<rapid.IntRange(0, 40).Draw(t, "length"), model.Interval{Begin: time / 2, End: time}
			var want []int
			for i, r := range records {
				if r.Length() > length && r.Within(within).Length() > 0 {
					want = append(want, i)
				}
			}
			if got := slices.Collect(cursor.Longer(length, within)); !slices.Equal(got, want) {
				t.Fatalf("those longer than %d within %v are %v, not %v", length, within, got, want)
			}
		}
	})
}

// noise does not compress, and so fills several chunks.
func noise() (records []record) {
	chance := rand.New(rand.NewPCG(1, 1))
	for i := range model.Nanos(300_000) {
		records = append(records, record{model.Interval{Begin: i, End: i + 1}, int64(chance.Uint64()), int32(chance.Uint32()), 0})
	}
	return records
}

func TestTablesReadBackFromAFileOrWithoutOne(t *testing.T) {
	records := noise()
	for _, tmp := range []string{t.TempDir(), "/nowhere"} {
		t.Setenv("TMPDIR", tmp)
		s := store.New(1 << 20)
		if got := read(s, tableOf(s, records)); !slices.Equal(got, records) || s.Close() != nil {
			t.Errorf("with TMPDIR=%s the records read back wrongly: %v", tmp, s.Err())
		}
	}
}

func TestAnotherStoreReadsACopyAndNoticesDamage(t *testing.T) {
	records, writer := noise(), store.New(0)
	defer func() { _ = writer.Close() }()
	table, blob := tableOf(writer, records), writer.NewBlob()
	text := bytes.Repeat([]byte("journal"), 10_000)
	_, _ = blob.Write(text)
	pages := blob.Finish()
	var file bytes.Buffer
	if err := writer.Copy(&file, 0, writer.Size()); err != nil {
		t.Fatal(err)
	}
	reader := store.NewBeside(0, 1, func(store.Number) io.ReaderAt { return bytes.NewReader(file.Bytes()) })
	if got, err := io.ReadAll(reader.ReadBlob(pages)); err != nil || !bytes.Equal(got, text) || !slices.Equal(read(reader, table), records) {
		t.Errorf("the copy reads wrongly: %v", err)
	}
	file.Bytes()[100]++
	if read(reader, table); reader.Err() == nil {
		t.Error("a changed byte went unnoticed")
	}
}

package store_test

import (
	"cmp"
	"slices"
	"testing"

	"holdup/internal/model"
	"holdup/internal/store"
)

func TestSorterKeepsTheOrderOfEqualKeysAcrossRuns(t *testing.T) {
	type record struct{ key, added model.Nanos }
	s := store.New(0)
	sorter := store.NewSorter[record](s, store.Instants(1), 300)
	var want []record
	for i := range model.Nanos(5000) {
		want = append(want, record{i * 7919 % 100, i})
		sorter.Add(want[i])
	}
	slices.SortStableFunc(want, func(a, b record) int { return cmp.Compare(a.key, b.key) })
	first := slices.Collect(sorter.UpTo(9))
	got := slices.AppendSeq(first, sorter.All())
	if err := s.Close(); err != nil || len(first) != 500 || !slices.Equal(got, want) {
		t.Errorf("%d came first and %d in all, or not in order: %v", len(first), len(got), err)
	}
}

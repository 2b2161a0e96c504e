package eventqueue_test

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"holdup/internal/eventqueue"
	"holdup/internal/model"
	"holdup/internal/testenv"
)

func init() { testenv.SeedProperties(100) }

func TestItemsComeByTimeThenPriorityThenAge(t *testing.T) {
	type item struct{ time, priority, age int }
	rapid.Check(t, func(t *rapid.T) {
		var queue eventqueue.Queue[int]
		var items []item
		draw := func(age int) item {
			return item{rapid.IntRange(0, 5).Draw(t, "time"), rapid.IntRange(0, 2).Draw(t, "priority"), age}
		}
		for age := range rapid.IntRange(1, 40).Draw(t, "count") {
			items = append(items, draw(age))
			queue.Add(model.Nanos(items[age].time), int32(items[age].priority), age)
		}
		for len(items) > 0 {
			slices.SortFunc(items, func(a, b item) int { return cmp.Or(a.time-b.time, a.priority-b.priority, a.age-b.age) })
			if time, age := queue.First(); int(time) != items[0].time || age != items[0].age || queue.Len() != len(items) {
				t.Fatalf("item %d comes first, at %d, of %v", age, time, items)
			}
			if rapid.IntRange(0, 2).Draw(t, "action") == 2 {
				items[0] = draw(items[0].age)
				queue.Postpone(model.Nanos(items[0].time), int32(items[0].priority))
			} else {
				items = items[1:]
				queue.Drop()
			}
		}
	})
}

package stage_test

import (
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"holdup/internal/stage"
)

func TestResultsComeInOrderOnAnyNumberOfCores(t *testing.T) {
	for _, cores := range []int{1, 2, 64} {
		previous := runtime.GOMAXPROCS(cores)
		taken := 0
		err := stage.Run(t.Context(), 3000, func(task int) int {
			if task%7 == 0 {
				runtime.Gosched()
			}
			return task * task
		}, func(task, square int) {
			if task != taken || square != task*task {
				t.Fatalf("result %d is %d, of task %d", taken, square, task)
			}
			taken++
		})
		runtime.GOMAXPROCS(previous)
		if err != nil || taken != 3000 {
			t.Errorf("on %d cores, %d results came: %v", cores, taken, err)
		}
	}
}

func TestAnErrorEndsTheStage(t *testing.T) {
	var started atomic.Int64
	err := stage.Each(t.Context(), 1_000_000, func(task int) error {
		started.Add(1)
		if task >= 5 {
			return fmt.Errorf("task %d", task)
		}
		return nil
	})
	if err == nil || err.Error() != "task 5" || started.Load() > 100_000 {
		t.Errorf("%d tasks started, and the error is %v", started.Load(), err)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if fault := fmt.Sprint(recover()); !strings.Contains(fault, "oops") {
			t.Errorf("recovered %s", fault)
		}
	}()
	_ = stage.Together(t.Context(), func() {}, func() { panic("oops") })
}

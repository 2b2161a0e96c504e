package build_test

import (
	"math"
	"testing"

	"holdup/internal/format"
	"holdup/internal/report"
	"holdup/internal/report/build"
	"holdup/internal/tracetest"
)

const myself, anyTag = math.MaxUint32, math.MaxUint32

func userMessagesOf(t *testing.T, run *tracetest.Run, options ...build.Options) []report.UserMessages {
	t.Helper()
	rows := analyze(t, run, options...).UserMessages
	for i := range rows {
		rows[i].Mean, rows[i].Longest = ms(rows[i].Mean), ms(rows[i].Longest)
	}
	return rows
}

func TestUserMessagesMatchTheOldestThatFits(t *testing.T) {
	run, main := tracetest.New(64)
	other := main.Create("worker")
	main.Emit(format.UserSend{Partner: myself, Tag: 1, Bytes: 999}).Pass(1).
		Emit(format.UserSend{Partner: 0, Tag: 2}).Pass(1).
		Emit(format.UserSend{Partner: 0, Tag: 1}).Pass(1).
		Emit(format.UserSend{Partner: 0, Tag: 1, ID: 7})
	other.Pass(10).Emit(format.UserReceive{Tag: 1, Bytes: 10}).
		Pass(10).Emit(format.UserReceive{Tag: anyTag, Bytes: 20}).
		Emit(format.UserReceive{Tag: 3}).
		Emit(format.UserReceive{Tag: anyTag, ID: 8, Bytes: 40}).Finish()
	main.Pass(30).Emit(format.UserSend{Tag: 5, ID: 8}).Exit()
	equal(t, "messages", userMessagesOf(t, run), []report.UserMessages{
		{Messages: 3, Bytes: 70, Mean: 9.667, Longest: 19, UnmatchedSends: 2, UnmatchedReceives: 1},
	})
	equal(t, "the later part", userMessagesOf(t, run, build.Options{From: 25e6}), []report.UserMessages{{Messages: 1, Bytes: 40}})
}

func TestUserMessagesBetweenTasks(t *testing.T) {
	for name, number := range map[string]func(uint64) tracetest.Event{
		"ranks":    func(n uint64) tracetest.Event { return format.Rank{Rank: n, Size: 2, Job: "job"} },
		"numbered": func(n uint64) tracetest.Event { return format.Task{Task: n} },
	} {
		run, main := tracetest.New(64)
		child := main.Declare(number(0)).Spawn("./app").Declare(number(1))
		main.Emit(format.UserSend{Partner: 1}).Emit(format.UserSend{Partner: 5}).Pass(9).Exit()
		child.Pass(4).Emit(format.UserReceive{Partner: 0, Bytes: 8}).Exit()
		equal(t, name, userMessagesOf(t, run), []report.UserMessages{
			{To: 1, Messages: 1, Bytes: 8, Mean: 4, Longest: 4}, {To: 5, UnmatchedSends: 1},
		})
	}
}

func TestUnrelatedProcessesShareNoMessages(t *testing.T) {
	run, main := tracetest.New(64)
	main.Spawn("./app").Pass(4).Emit(format.UserReceive{}).Exit()
	main.Emit(format.UserSend{}).Pass(9).Exit()
	equal(t, "messages", userMessagesOf(t, run), []report.UserMessages{{UnmatchedSends: 1, UnmatchedReceives: 1}})
}

// Release 1 recorded the condition and the mutex that the lock is made of.
func TestInterpreterLockIsOneKind(t *testing.T) {
	run, main := tracetest.New(64)
	other := main.Create("worker")
	main.Work("main>evaluate", 10).Release("_PyRuntime+0x188", "main>evaluate").
		Take("_PyRuntime+0x1b8").Work("main>hand_over", 2).Release("_PyRuntime+0x1b8", "main>hand_over").Pass(0).Exit()
	other.Begin(tracetest.Wait{Kind: condition, On: "_PyRuntime+0x188", Mutex: "_PyRuntime+0x1b8", In: "worker"}).
		Pass(12).Emit(format.End{}).Finish()
	wantBlame(t, analyze(t, run), rows{"gil evaluate": {12, 12}})
}

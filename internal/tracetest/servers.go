package tracetest

import (
	"fmt"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// Request waits in a poll until a client that is not traced has sent a request.
func (t *Thread) Request(in string, milliseconds float64) *Thread {
	name := fmt.Sprint("requests to ", t.process.PID)
	return t.Channel(spec.RequestChannel, name).Wait(format.WaitPoll, name, in, milliseconds)
}

// HotRow is a server whose two backends answer so many requests each. Each request holds one lock while it runs `query`
// for 10 ms. The server starts for 20 ms, has no clients for 50, and after the last runs on for 300.
func HotRow(cores, requests int) *Run {
	run, main := New(cores)
	main.Work("main>start", 20)
	backends := []*Thread{main.Create("backend"), main.Create("backend")}
	for i, backend := range backends {
		backend.Request("backend>next", 50)
		for request := range requests {
			if request > 0 || i > 0 {
				backend.Wait(format.WaitMutex, "row", "backend>update", 10)
			}
			backend.Take("row").Work("backend>query", 10).Release("row", "backend>commit")
		}
		backend.TimeOut(format.WaitPoll, "", "backend>next", float64(310-10*i)).Finish()
	}
	main.Block(format.WaitSignal, "main>await_stop", float64(350+20*requests)).Exit()
	return run
}

// TakingTurns is a server whose two processes answer five requests each, and take turns at a lock that is made of signals.
func TakingTurns() *Run {
	run, main := New(2)
	latches := []string{"first latch", "second latch"}
	for i := range latches {
		backend := main.Spawn("backend").Channel(spec.SignalChannel, latches...).Request("main>next>wait", 50)
		for request := range 5 {
			if request > 0 || i > 0 {
				backend.Wait(format.WaitPoll, latches[i], "main>lock_row>wait", 10)
			}
			backend.Work("main>query>scan", 5).Work("main>query>sort", 4).Work("main>commit", 1).Release(latches[1-i], "main>commit")
		}
		backend.Block(format.WaitPoll, "main>next>wait", float64(20-10*i)).Exit()
	}
	main.Block(format.WaitSignal, "main>await_stop", 160).Exit()
	return run
}

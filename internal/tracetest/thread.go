package tracetest

import (
	"fmt"
	"math"
	"slices"
	"syscall"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// Thread is a script for one thread. Each step starts when the one before has ended.
type Thread struct {
	process  *process
	number   uint64
	now, cpu uint64
	held     []uint64
}

func nanos(milliseconds float64) uint64 { return uint64(math.Round(milliseconds * 1e6)) }

func (p *process) newThread(entry string, now, cpu uint64) *Thread {
	t := &Thread{process: p, number: uint64(len(p.threads) + 1), now: now, cpu: cpu}
	p.threads = append(p.threads, t)
	p.define(format.Thread{ID: t.number, TID: t.tid(), Handle: p.object(t.handle()), Entry: p.stack(entry)}.At(now))
	return t.Emit(format.Start{CPU: cpu})
}

func (t *Thread) tid() uint64    { return t.process.PID + t.number - 1 }
func (t *Thread) handle() string { return fmt.Sprint("heap thread ", t.number) }

// Event is the arguments of any kind of event.
type Event interface {
	At(ticks uint64) *format.Event
}

// Emit writes an event or a definition at the thread's current time.
func (t *Thread) Emit(event Event) *Thread {
	t.process.text.WriteString(event.At(t.now).Text(uint32(t.number)) + "\n")
	return t
}

// Work runs a stack, with a sample in the middle of each millisecond.
func (t *Thread) Work(stack string, milliseconds int) *Thread { return t.Share(stack, milliseconds, 1) }

// Share works as Work does, but on a CPU for only a share of the time.
func (t *Thread) Share(stack string, milliseconds int, share float64) *Thread {
	for range milliseconds {
		t.pass(0.5, share).Sample(stack).pass(0.5, share)
	}
	return t
}

// Preempt works for two milliseconds as Work does, and has no core for some time between them.
func (t *Thread) Preempt(stack string, milliseconds float64) *Thread {
	return t.Work(stack, 1).Pass(milliseconds).pass(0.5, 1).Emit(format.Preempted{}).Sample(stack).pass(0.5, 1)
}

// Unsampled works without a sample.
func (t *Thread) Unsampled(milliseconds float64) *Thread { return t.pass(milliseconds, 1) }

// Pass lets time go by, using no CPU.
func (t *Thread) Pass(milliseconds float64) *Thread { return t.pass(milliseconds, 0) }

func (t *Thread) pass(milliseconds, share float64) *Thread {
	t.now, t.cpu = t.now+nanos(milliseconds), t.cpu+nanos(milliseconds*share)
	return t
}

// Sample takes one sample.
func (t *Thread) Sample(stack string) *Thread {
	return t.Emit(format.Sample{Stack: t.process.stack(stack), CPU: t.cpu, Held: t.held})
}

// WorkWith works as Work does, with a detail for each sample.
func (t *Thread) WorkWith(detail format.SampleDetail, stack string, milliseconds int) *Thread {
	for range milliseconds {
		t.Unsampled(0.5).Emit(detail).Sample(stack).Unsampled(0.5)
	}
	return t
}

// Atomic works at an atomic instruction, which is the innermost frame of a stack. That frame must lie in a library.
func (t *Thread) Atomic(stack string, milliseconds int) *Thread {
	id := t.process.stack(stack)
	t.process.define(format.Loop{Module: id, PC: id, Sort: uint64(spec.AtomicLoop)}.At(0))
	return t.Work(stack, milliseconds)
}

// Tasks says that so many tasks of a construct have run, each for some microseconds.
func (t *Thread) Tasks(construct string, count uint64, microseconds float64) *Thread {
	return t.Emit(format.TasksRan{Stack: t.process.stack(construct), Count: count, Nanos: nanos(microseconds / 1000)})
}

// Wait describes a wait or blocked call.
type Wait struct {
	Kind          format.WaitKind
	On, In, Mutex string
	Holder        *Thread
	Timed         bool
}

// Begin starts a wait that End, or the end of the run, ends.
func (t *Thread) Begin(w Wait) *Thread {
	p := t.process
	begin := format.Begin{Kind: w.Kind, Object: p.object(w.On), Stack: p.stack(w.In), Mutex: p.object(w.Mutex), Held: uint64(len(t.held))}
	if w.Holder != nil {
		begin.Holder = w.Holder.tid()
	}
	if w.Timed {
		begin.Timed = 1
	}
	return t.Emit(begin)
}

// Wait waits with success.
func (t *Thread) Wait(kind format.WaitKind, on, in string, milliseconds float64) *Thread {
	return t.Begin(Wait{Kind: kind, On: on, In: in}).Pass(milliseconds).Emit(format.End{})
}

// TimeOut waits in vain.
func (t *Thread) TimeOut(kind format.WaitKind, on, in string, milliseconds float64) *Thread {
	return t.Begin(Wait{Kind: kind, On: on, In: in, Timed: true}).Pass(milliseconds).Emit(format.End{Code: uint64(syscall.ETIMEDOUT)})
}

// Block is blocked on the outside.
func (t *Thread) Block(kind format.WaitKind, in string, milliseconds float64) *Thread {
	return t.Wait(kind, "", in, milliseconds)
}

// Take holds a lock from now on.
func (t *Thread) Take(lock string) *Thread {
	t.held = append(t.held, t.process.object(lock))
	return t
}

// Release unlocks, signals or posts, for one waiter.
func (t *Thread) Release(object, in string) *Thread { return t.release(object, in, 1) }

// Broadcast wakes all waiters.
func (t *Thread) Broadcast(object, in string) *Thread { return t.release(object, in, 0) }

func (t *Thread) release(object, in string, wakes uint64) *Thread {
	id := t.process.object(object)
	t.held = slices.DeleteFunc(t.held, func(lock uint64) bool { return lock == id })
	return t.Emit(format.Release{Object: id, Stack: t.process.stack(in), Wakes: wakes})
}

// Create starts a thread now.
func (t *Thread) Create(entry string) *Thread {
	child := t.process.newThread(entry, t.now, 0)
	t.Emit(format.Create{Thread: child.number, Stack: t.process.stack("main")})
	return child
}

// Join waits for a thread, whose script must be complete.
func (t *Thread) Join(other *Thread) *Thread {
	t.Begin(Wait{Kind: format.WaitJoin, On: other.handle(), In: "main"})
	t.now = max(t.now, other.now)
	return t.Emit(format.End{})
}

// Spawn runs a program in a child now, and returns its main thread.
func (t *Thread) Spawn(program string) *Thread { return t.SpawnSlowly(program, 0, 0) }

// SpawnSlowly is Spawn for a child that takes some milliseconds to load, and then more to start the probe.
func (t *Thread) SpawnSlowly(program string, loading, starting float64) *Thread {
	run := t.process.run
	pid := uint64(1000 * len(run.processes))
	t.Emit(format.Exec{PID: pid, Path: program})
	p := run.newProcess(format.Process{PID: pid, Parent: t.process.PID, Command: program}, t.now+nanos(loading))
	return p.newThread("", t.now+nanos(loading+starting), nanos(loading+starting))
}

// Reap waits for a child, whose script must be complete.
func (t *Thread) Reap(child *Thread) *Thread {
	t.Begin(Wait{Kind: format.WaitChild, In: "main"})
	t.now = max(t.now, child.now)
	return t.Emit(format.End{Child: child.process.PID})
}

// Finish ends the thread.
func (t *Thread) Finish() *Thread { return t.Emit(format.Finish{CPU: t.cpu}) }

// Exit ends the process.
func (t *Thread) Exit() *Thread { return t.Emit(format.Exit{CPU: t.cpu}) }

// Die lets time go by until the process is killed, and leaves what the thread's status would.
func (t *Thread) Die(milliseconds float64) *Thread {
	for _, lock := range t.held {
		t.Emit(format.Hold{Address: lock})
	}
	return t.Pass(milliseconds)
}

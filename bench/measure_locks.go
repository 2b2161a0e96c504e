package main

import (
	"strconv"

	"holdup/internal/format"
)

func uncontendedLock() measure {
	nanos := printedPer(1, "ns")
	lockEvents := ofEvents(func(r run) float64 { return float64(r.events.lockEvents()) })
	return measure{
		name:    "Uncontended lock and unlock",
		setUp:   compile("uncontended"),
		command: func(pairs int) []string { return []string{"./uncontended", strconv.Itoa(pairs)} },
		size:    20_000_000, peerSize: 500_000, callsPerUnit: 2,
		prints: labelled("nanoseconds"),
		peers:  pthreadPeers(),
		rows: []row{
			{label: "added ns", figure: nanos, compare: added},
			{
				label: "share of the best peer's added ns", figure: nanos, compare: shareOfBestPeersAdded,
				holdupOnly: true, target: &target{limit: 1.0 / 30, text: "1/30"},
			},
			{label: "lock events", figure: lockEvents, compare: asRead, target: atMost(0)},
			// The limit leaves room for the samples and the names, and none for anything written per pair.
			{label: "trace bytes a pair", figure: traceBytesPerUnit, compare: asRead, target: atMost(0.001)},
		},
	}
}

func sysbenchMutex() measure {
	const defaultLocks = 50_000
	m := sysbench("sysbench mutex", defaultLocks, 1.1, "--mutex-locks", "mutex")
	m.callsPerUnit = 2 * sysbenchThreadCount
	return m
}

// sysbenchThreads runs a fixed number of events, since by default the test runs for a fixed time.
func sysbenchThreads() measure {
	const locksPerEvent = 1000
	m := sysbench("sysbench threads", 1000, 1.1, "--events", "threads", "--time=0")
	m.callsPerUnit = 2 * locksPerEvent
	return m
}

func hotLock() measure {
	m := sysbench("One hot lock", 1_000_000, 1.3, "--mutex-locks", "mutex", "--mutex-num=1", "--mutex-loops=0")
	m.peerSize, m.callsPerUnit = 200_000, 2*sysbenchThreadCount
	waits := ofEvents(func(r run) float64 { return float64(r.events.byKind[format.KindBegin]) })
	bytesPerWait := ofEvents(func(r run) float64 { return float64(r.traceBytes) / waits.read(r) })
	m.rows = append(m.rows,
		row{label: "waits", figure: waits, compare: asRead},
		row{label: "trace bytes a wait", figure: bytesPerWait, compare: asRead, target: atMost(16)})
	return m
}

const sysbenchThreadCount = 8

// sysbench measures one of its tests, whose amount of work sizeFlag sets.
func sysbench(name string, size int, limit float64, sizeFlag string, test ...string) measure {
	return measure{
		name: name,
		command: func(size int) []string {
			command := append([]string{"sysbench"}, test...)
			return append(command, "--threads="+strconv.Itoa(sysbenchThreadCount), sizeFlag+"="+strconv.Itoa(size), "run")
		},
		size:   size,
		prints: labelled("total time"),
		peers:  pthreadPeers(),
		rows: []row{
			{label: "times untraced", figure: printedPer(size, "s"), compare: times(untracedName), target: atMost(limit)},
			// sysbench's own clock does not see the launch, or the finishing of the trace.
			{label: "whole command, times untraced", figure: wallTime, compare: times(untracedName), holdupOnly: true},
		},
	}
}

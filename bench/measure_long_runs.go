package main

import (
	"strconv"

	"holdup/bench/mpirun"
)

func pausedSysbench() measure {
	m := sysbench("Paused, sysbench mutex", 50_000, 1.05, "--mutex-locks", "mutex")
	m.flags, m.peers = []string{"--paused"}, nil
	return m
}

// tenTimesAsLong has a first period that fills the limit several times. "The same" is taken as within a tenth.
func tenTimesAsLong() measure {
	peak := func(label, what string) row {
		return row{label: what + ", peak against that of the first tenth", figure: printedAfter(label, ""), compare: asRead, target: atMost(1.1)}
	}
	return measure{
		name:    "Ten times as long under --max-size",
		setUp:   compile("endless", "-finstrument-functions"),
		flags:   []string{"--max-size", "2M"},
		command: func(steps int) []string { return []string{"./endless", strconv.Itoa(steps)} },
		size:    600,
		prints:  labelled("disk"),
		rows:    []row{peak("disk", "the trace's files"), peak("mapped", "the program's mappings"), peak("recorder", "the recorder's memory")},
	}
}

// endAtTheLimit ends while the trace is as full as it gets, with a fold in progress.
func endAtTheLimit() measure {
	delay := figure{"s", func(r run) float64 { return float64(r.ended.UnixMicro())/1e6 - r.printed }}
	return measure{
		name:       "Dense MPI messages at the default --max-size",
		setUp:      compileWith("mpicc.openmpi", "mpi_flood"),
		launcher:   append(mpirun.OpenMPI(1), "--bind-to", "none"),
		command:    func(count int) []string { return []string{"./mpi_flood", strconv.Itoa(count)} },
		size:       40_000_000,
		mostRounds: 3,
		prints:     labelled("ended"),
		rows:       []row{{label: "s from the program's end to record's", figure: delay, compare: asRead, holdupOnly: true, target: atMost(10)}},
	}
}

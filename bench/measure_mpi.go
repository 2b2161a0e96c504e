package main

import (
	"regexp"
	"strconv"

	"holdup/bench/mpirun"
	"holdup/internal/format"
)

const mpiRanks = 2

func mpiRoundTrip() measure {
	nanos := printedPer(1, "ns")
	return measure{
		name:     "MPI round trip of 8 bytes",
		setUp:    compileWith("mpicc.openmpi", "mpi_round_trip"),
		launcher: mpirun.OpenMPI(mpiRanks),
		command:  func(count int) []string { return []string{"./mpi_round_trip", strconv.Itoa(count)} },
		size:     300_000, callsPerUnit: 2 * mpiRanks,
		leastEvents: map[format.Kind]int{format.KindSend: mpiRanks, format.KindReceive: mpiRanks},
		prints:      labelled("nanoseconds"),
		peers:       []tracer{eztrace("openmpi")},
		rows: []row{
			{label: "added ns", figure: nanos, compare: added},
			{
				label: "share of EZTrace's added ns", figure: nanos, compare: shareOfBestPeersAdded,
				holdupOnly: true, target: &target{limit: 1.0 / 4, text: "1/4"},
			},
			{label: "trace bytes", figure: traceBytesPerUnit, compare: asRead},
		},
	}
}

// workBetweenPolls takes "test" or "yield".
func workBetweenPolls(poll string) measure {
	return measure{
		name:     "A loop that works between each " + poll,
		setUp:    compileWith("mpicc.openmpi", "mpi_polls"),
		launcher: mpirun.OpenMPI(mpiRanks),
		command:  func(count int) []string { return []string{"./mpi_polls", poll, strconv.Itoa(count)} },
		size:     2_000_000,
		prints:   labelled("nanoseconds"),
		rows: []row{
			{label: "times untraced", figure: printedPer(1, "ns"), compare: times(untracedName), target: atMost(1.15)},
		},
	}
}

func lammpsMelt() measure {
	const input, steps = "/usr/share/lammps/examples/melt/in.melt", 250
	noFigure := figure{read: func(run) float64 { return absent }}
	return measure{
		name:     "LAMMPS melt on 2 ranks",
		launcher: mpirun.OpenMPI(mpiRanks),
		command:  func(int) []string { return []string{"lmp", "-in", input, "-log", "none"} },
		size:     steps, extraRounds: 2,
		leastEvents: map[format.Kind]int{format.KindSend: mpiRanks, format.KindReceive: mpiRanks},
		prints:      regexp.MustCompile(`Loop time of ([0-9.]+)`),
		answers:     regexp.MustCompile(`(?m)^ *Step Temp.*\n( +[0-9].*\n)+`),
		peers:       []tracer{eztrace("openmpi")},
		rows: []row{
			{label: "times untraced", figure: printedPer(steps, "s"), compare: times(untracedName), target: atMost(1.02)},
			{label: "whole command, times untraced", figure: wallTime, compare: times(untracedName), holdupOnly: true},
			{label: "thermodynamic output differs", figure: noFigure, compare: answerDiffers, holdupOnly: true, target: atMost(0)},
		},
	}
}

func answerDiffers(_ figure, r round, tracer string) float64 {
	if r[tracer].answer != r[untracedName].answer {
		return 1
	}
	return 0
}

package main

import "strconv"

func pausedSysbench() measure {
	m := sysbench("Paused, sysbench mutex", 50_000, 1.05, "--mutex-locks", "mutex")
	m.flags, m.peers = []string{"--paused"}, nil
	return m
}

// tenTimesAsLong has a first period that fills the limit several times. "The same" is taken as within a tenth.
func tenTimesAsLong(label, what string) measure {
	const steps = 600
	return measure{
		name:    "Ten times as long under --max-size, " + what,
		setUp:   compile("endless", "-finstrument-functions"),
		flags:   []string{"--max-size", "2M"},
		command: func(steps int) []string { return []string{"./endless", strconv.Itoa(steps)} },
		size:    steps,
		prints:  labelled(label),
		rows:    []row{{label: "peak, times that of the first tenth", figure: printedPer(steps, ""), compare: asRead, target: atMost(1.1)}},
	}
}

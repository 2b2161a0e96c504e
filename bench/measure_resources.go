package main

import (
	"strconv"

	"holdup/internal/format"
)

// Without its own pools, Python calls malloc for every object: about ten million times a second.
const jsonRoundTrips = `
import json, sys, time
began = time.perf_counter()
items = [{"id": i, "name": "item %d" % i, "tags": [str(j) for j in range(8)]} for i in range(20000)]
for _ in range(int(sys.argv[1])):
    items = json.loads(json.dumps(items))
print("seconds:", time.perf_counter() - began)
`

// debianPython is not looked up, as PATH often leads to a version manager's shell scripts first.
const debianPython = "/usr/bin/python3"

func heapOfPython() measure {
	return measure{
		name: "--memory on Python with malloc",
		command: func(trips int) []string {
			return []string{"env", "PYTHONMALLOC=malloc", debianPython, "-c", jsonRoundTrips, strconv.Itoa(trips)}
		},
		size: 40, flags: []string{"--memory"},
		leastEvents: map[format.Kind]int{format.KindAllocate: 50},
		prints:      labelled("seconds"),
		rows: []row{
			{label: "by its own clock, times untraced", figure: printedPer(1, "s"), compare: times(untracedName), target: atMost(1.1)},
			{label: "whole command, times untraced", figure: wallTime, compare: times(untracedName), target: atMost(1.1)},
		},
	}
}

func smallWrites() measure {
	return measure{
		name: "--io on dd with blocks of 64 bytes",
		command: func(blocks int) []string {
			return []string{"dd", "if=/dev/zero", "of=/dev/null", "bs=64", "status=none", "count=" + strconv.Itoa(blocks)}
		},
		size: 500_000, flags: []string{"--io"},
		leastEvents: map[format.Kind]int{format.KindIO: 2},
		rows: []row{{
			label:   "whole command, added ns a call",
			figure:  figure{"ns", func(r run) float64 { return float64(r.wall.Nanoseconds()) / float64(2*r.size) }},
			compare: added,
		}},
	}
}

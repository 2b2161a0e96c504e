package main

import (
	"strconv"

	"holdup/internal/format"
)

func wrappedCall() measure {
	nanos := printedPer(1, "ns")
	return measure{
		name:    "Wrapped library call",
		setUp:   compile("wrapped", "-lz"),
		flags:   []string{"--wrap", "libz.so*:compressBound"},
		command: func(calls int) []string { return []string{"./wrapped", strconv.Itoa(calls)} },
		size:    2_000_000, callsPerUnit: 1,
		leastEvents: map[format.Kind]int{format.KindEnter: 1, format.KindLeave: 1},
		prints:      labelled("nanoseconds"),
		peers:       []tracer{uftrace("--force")},
		rows: []row{
			{label: "added ns", figure: nanos, compare: added},
			{label: "share of uftrace's added ns", figure: nanos, compare: shareOfBestPeersAdded, holdupOnly: true, target: atMost(0.5)},
			{label: "trace bytes a call", figure: traceBytesPerUnit, compare: asRead},
		},
	}
}

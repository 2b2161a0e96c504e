package main

import "strconv"

func unawaitedCall() measure {
	return measure{
		name:    "Read or write that nobody waits for",
		setUp:   compile("channels"),
		command: func(calls int) []string { return []string{"./channels", "alone", strconv.Itoa(calls)} },
		size:    2_000_000,
		prints:  labelled("nanoseconds"),
		rows: []row{
			{label: "added ns", figure: printedPer(1, "ns"), compare: added},
			{label: "trace bytes a call", figure: traceBytesPerUnit, compare: asRead, target: atMost(0.01)},
		},
	}
}

func requestAndReply() measure {
	return measure{
		name:    "Request and reply between two processes",
		setUp:   compile("channels"),
		command: func(count int) []string { return []string{"./channels", "reply", strconv.Itoa(count)} },
		size:    50_000,
		prints:  labelled("nanoseconds"),
		rows: []row{
			{label: "times untraced", figure: printedPer(1, "ns"), compare: times(untracedName), target: atMost(1.1)},
			{label: "trace bytes", figure: traceBytesPerUnit, compare: asRead},
		},
	}
}

package main

import (
	"context"
	"os"
	"strconv"
)

func pigz() measure {
	const input, inputBytes = "text", 32 << 20
	return measure{
		name: "pigz -9 -p2",
		setUp: func(_ context.Context, r *rig) error {
			return os.WriteFile(r.path(input), generateText(inputBytes), 0o600)
		},
		command: func(int) []string { return []string{"pigz", "-9", "-p2", "-c", input} },
		size:    1,
		peers:   pthreadPeers(),
		rows: []row{
			{label: "whole command, times untraced", figure: wallTime, compare: times(untracedName), target: atMost(1.02)},
		},
	}
}

func recordingTrue() measure {
	return measure{
		name:    "Recording true",
		command: func(int) []string { return []string{"true"} },
		size:    1, extraRounds: 4,
		peers: pthreadPeers(),
		rows: []row{
			{label: "ms", figure: wallTime, compare: asRead},
			{label: "times uftrace", figure: wallTime, compare: times(uftraceName), holdupOnly: true, target: atMost(1)},
		},
	}
}

func idleThreads() measure {
	return measure{
		name:    "Probe memory",
		setUp:   compile("idle"),
		command: func(threads int) []string { return []string{"./idle", strconv.Itoa(threads)} },
		// EZTrace takes nearly a tenth of a second for each thread.
		size: 200, peerSize: 20,
		prints: labelled("kilobytes"),
		peers:  pthreadPeers(),
		rows: []row{
			{label: "added resident KB for an idle thread", figure: printedPer(1, "KB"), compare: added, target: atMost(64)},
		},
	}
}

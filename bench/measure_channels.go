package main

import (
	"context"
	"slices"
	"strconv"
)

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

// underLoad measures a traced server by the rate that its own benchmark prints, which runs untraced.
func underLoad(name, server string, command ...string) measure {
	launcher := []string{"bash", "programs/serve.sh", server}
	return measure{
		name: name,
		setUp: func(ctx context.Context, r *rig) error {
			_, err := r.execute(ctx, launcher, nil)
			return err
		},
		launcher: launcher,
		command:  func(int) []string { return slices.Clone(command) },
		size:     1,
		prints:   labelled("rate"),
		rows: []row{
			{label: "share of the untraced rate", figure: printedPer(1, "a second"), compare: times(untracedName), target: atLeast(0.97)},
		},
	}
}

func pgbench() measure {
	return underLoad("PostgreSQL under pgbench", "postgres", "./postgres", "-D", "data", "-h", "", "-k", ".", "-c", "fsync=off")
}

func redisBenchmark() measure {
	return underLoad("Redis under redis-benchmark", "redis", "redis-server", "--port", "0", "--unixsocket", "redis.sock", "--save", "")
}

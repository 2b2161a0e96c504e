package main

import "slices"

const (
	untracedName = "Untraced"
	holdupName   = "holdup"
	uftraceName  = "uftrace"
	eztraceName  = "EZTrace"
)

var peerNames = []string{uftraceName, eztraceName}

// traceDir is where every tracer writes, within the rig's directory.
const traceDir = "trace"

// tracer is a way to run a command.
type tracer struct {
	name string
	// prefix goes before the command.
	prefix []string
}

func (t tracer) isPeer() bool { return slices.Contains(peerNames, t.name) }

func untraced() tracer { return tracer{name: untracedName} }

func holdup(path string, flags ...string) tracer {
	return tracer{holdupName, slices.Concat([]string{path, "record", "-o", traceDir}, flags, []string{"--"})}
}

func uftrace(flags ...string) tracer {
	return tracer{uftraceName, append([]string{"uftrace", "record", "--no-event", "-d", traceDir}, flags...)}
}

func eztrace(module string) tracer {
	return tracer{eztraceName, []string{"eztrace", "-t", module, "-o", traceDir}}
}

// pthreadPeers record the pthread calls of an unmodified program.
func pthreadPeers() []tracer { return []tracer{uftrace("--force"), eztrace("pthread")} }

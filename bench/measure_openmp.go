package main

import (
	"context"
	"regexp"
	"strconv"

	"holdup/internal/format"
)

// openMPCompiler is a compiler, and EZTrace's module for the runtime that it links.
type openMPCompiler struct{ name, eztraceModule string }

var (
	withLibgomp = openMPCompiler{"gcc", "openmp"}
	withLibomp  = openMPCompiler{"clang", "ompt"}
)

const openMPTeamSize = 2

func emptyRegion(compiler openMPCompiler) measure {
	m := openMPConstruct("Empty OpenMP region", "regions", compiler, &target{limit: 1.0 / 4, text: "1/4"})
	m.leastEvents = map[format.Kind]int{format.KindTeamBegin: 1, format.KindTeamEnter: openMPTeamSize - 1}
	return m
}

func openMPBarrier() measure {
	m := openMPConstruct("OpenMP barrier", "barriers", withLibomp, &target{limit: 1.0 / 2, text: "1/2"})
	m.size = 100_000
	m.leastEvents = map[format.Kind]int{format.KindBegin: openMPTeamSize}
	return m
}

func openMPConstruct(name, construct string, compiler openMPCompiler, share *target) measure {
	nanos := printedPer(1, "ns")
	return measure{
		name:    name + ", " + compiler.name,
		setUp:   compileWith(compiler.name, "openmp", "-fopenmp"),
		command: func(count int) []string { return []string{"./openmp", construct, strconv.Itoa(count)} },
		size:    50_000, callsPerUnit: 2 * openMPTeamSize,
		prints: labelled("nanoseconds"),
		peers:  []tracer{eztrace(compiler.eztraceModule)},
		rows: []row{
			{label: "added ns", figure: nanos, compare: added},
			{label: "share of EZTrace's added ns", figure: nanos, compare: shareOfBestPeersAdded, holdupOnly: true, target: share},
			{label: "trace bytes", figure: traceBytesPerUnit, compare: asRead},
		},
	}
}

// graphicsMagick reads an uncompressed image and writes none, so that its parallel loops take most of the time.
func graphicsMagick() measure {
	const input = "large.ppm"
	return measure{
		name: "GraphicsMagick resize and blur",
		setUp: func(ctx context.Context, r *rig) error {
			_, err := r.execute(ctx, []string{"gm", "convert", "-size", "3600x2400", "-depth", "8", "gradient:red-blue", input}, nil)
			return err
		},
		// It prints its own time to the standard error.
		command: func(int) []string {
			return []string{"sh", "-c", "exec gm benchmark convert " + input + " -resize 75% -blur 0x3 null: 2>&1"}
		},
		size:        1,
		leastEvents: map[format.Kind]int{format.KindTeamBegin: 1},
		prints:      regexp.MustCompile(`([0-9.]+)s total`),
		rows: []row{
			{label: "times untraced", figure: printedPer(1, "s"), compare: times(untracedName), target: atMost(1.02)},
			{label: "whole command, times untraced", figure: wallTime, compare: times(untracedName), holdupOnly: true},
		},
	}
}

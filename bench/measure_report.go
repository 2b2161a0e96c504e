package main

import (
	"context"
	"fmt"
	"os/exec"
	"syscall"
	"time"
)

// reported is the cost of a tracer's report on one run.
type reported struct {
	wall      time.Duration
	kilobytes int64
}

func ofReport(unit string, read func(*reported) float64) figure {
	return figure{unit, func(r run) float64 {
		if r.report == nil {
			return absent
		}
		return read(r.report)
	}}
}

var reportTime = ofReport("s", func(r *reported) float64 { return r.wall.Seconds() })

func reportOnCalls() measure {
	m := instrumentedCall()
	m.name, m.size, m.peerSize, m.reports = "Report on 20 million calls", 20_000_000, 0, true
	m.rows = []row{
		{label: "s", figure: reportTime, compare: asRead},
		{label: "share of uftrace's time", figure: reportTime, compare: times(uftraceName), holdupOnly: true, target: atMost(0.2)},
	}
	return m
}

func reportMemory() measure {
	m := instrumentedCall()
	m.name, m.size, m.peers, m.reports = "Report on 100 million events", 50_000_000, nil, true
	megabytes := ofReport("MB", func(r *reported) float64 { return float64(r.kilobytes) / 1024 })
	m.rows = []row{
		{label: "s", figure: reportTime, compare: asRead},
		{label: "peak resident MB", figure: megabytes, compare: asRead, target: atMost(200)},
	}
	return m
}

// report runs a tracer's report on the trace that it has just written.
func (r *rig) report(ctx context.Context, t tracer) (*reported, error) {
	ctx, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, r.holdup, "report", traceDir)
	if t.name == uftraceName {
		cmd = exec.CommandContext(ctx, "uftrace", "report", "--no-pager", "-d", traceDir)
	}
	cmd.Dir = r.dir
	start := time.Now()
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("its report failed: %w: %s", err, output)
	}
	return &reported{time.Since(start), cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss}, nil
}

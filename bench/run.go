package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// runOnce runs the workload under a tracer, reads its trace and removes it.
func (r *rig) runOnce(ctx context.Context, m measure, t tracer) (done run, err error) {
	defer func() { _ = os.RemoveAll(r.path(traceDir)) }()
	done.size = m.size
	if t.isPeer() && m.peerSize != 0 {
		done.size = m.peerSize
	}
	command := m.command(done.size)
	// The peers do not all search the path.
	if !strings.Contains(command[0], "/") {
		path, err := exec.LookPath(command[0])
		if err != nil {
			return done, notInstalled(command[0])
		}
		command[0] = path
	}

	var output strings.Builder
	var stdout io.Writer
	if m.prints != nil {
		stdout = &output
	}
	if done.wall, err = r.execute(ctx, slices.Concat(m.launcher, t.prefix, command), stdout); err != nil {
		return done, err
	}
	done.ended = time.Now()
	done.output = output.String()
	if m.prints != nil {
		if done.printed, err = parsePrinted(m.prints, done.output); err != nil {
			return done, err
		}
	}
	if m.answers != nil {
		if done.answer = m.answers.FindString(done.output); done.answer == "" {
			return done, fmt.Errorf("the program printed nothing that matches `%v`", m.answers)
		}
	}
	if t.name == untracedName {
		return done, nil
	}
	if m.reports {
		if done.report, err = r.report(ctx, t); err != nil {
			return done, err
		}
	}
	return done, done.readTrace(r.path(traceDir), m, t)
}

// readTrace refuses a trace that misses what it should hold, since a tracer that records nothing is cheap.
func (r *run) readTrace(dir string, m measure, t tracer) (err error) {
	if r.traceBytes, err = treeSize(dir); err != nil {
		return err
	}
	if !t.isPeer() {
		if r.events, err = countEvents(dir); err != nil {
			return err
		}
		return r.events.covers(m.leastEvents, r.size)
	}
	// The peers write each call uncompressed, with a timestamp of this size.
	const leastBytesPerCall = 8
	if calls := int64(r.size * m.callsPerUnit); r.traceBytes < calls*leastBytesPerCall {
		return fmt.Errorf("its trace of %d bytes cannot hold the %d calls", r.traceBytes, calls)
	}
	return nil
}

// labelled matches a line of output that gives a number after the label and a colon.
func labelled(label string) *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*` + regexp.QuoteMeta(label) + `:\s+(-?[0-9.]+)`)
}

func parsePrinted(pattern *regexp.Regexp, output string) (float64, error) {
	match := pattern.FindStringSubmatch(output)
	if match == nil {
		return 0, fmt.Errorf("the program printed nothing that matches `%v`", pattern)
	}
	return strconv.ParseFloat(match[1], 64)
}

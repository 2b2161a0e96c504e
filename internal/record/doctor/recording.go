package doctor

import (
	"io"
	"os"
	"strings"
	"time"

	"holdup/internal/format"
	"holdup/internal/record"
	"holdup/internal/record/host"
	"holdup/internal/record/probebuild"
)

// checkRecording records a shell that computes for a moment, and reads the trace back.
func checkRecording(notices io.Writer) []Finding {
	failed := func(why any) []Finding { return []Finding{finding(Failure, "recording", "%v", why)} }
	dir, err := probebuild.Scratch()
	if err != nil {
		return failed(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	const spin = `i=0; while [ $i -lt 150000 ]; do i=$((i + 1)); done`
	trace, err := record.Record(record.Options{Command: []string{host.Shell, "-c", spin}, Output: dir, Notices: notices})
	if err != nil {
		return failed(err)
	}
	const remedy = ": remove the probe above to have it built again, or name another compiler in " + probebuild.CompilerVariable
	if trace.Status != 0 {
		return []Finding{finding(Failure, "recording", "a traced shell ended with status %d"+remedy, trace.Status)}
	}
	if len(trace.Streams) == 0 {
		return failed("the probe did not start in " + host.Shell + remedy)
	}
	paths, _ := format.Streams(dir)
	var sampled sampling
	for _, path := range paths {
		stream, err := format.OpenStream(path)
		if err != nil {
			return failed("the probe's trace cannot be read (" + err.Error() + ")" + remedy)
		}
		stream.Events(sampled.add)
		stream.Close()
		if len(stream.Damage) > 0 {
			return failed("the probe's trace is damaged (" + strings.Join(stream.Damage, "; ") + ")" + remedy)
		}
	}
	return []Finding{finding(OK, "recording", "traced %s and read the trace back", host.Shell), sampled.finding()}
}

// sampling measures the rate of samples against the CPU clock of a program with one thread.
type sampling struct {
	count       int
	first, last time.Duration
}

func (s *sampling) add(_ uint32, event *format.Event) {
	if event.Kind != format.KindSample {
		return
	}
	s.last = time.Duration(event.Sample().CPU)
	if s.count++; s.count == 1 {
		s.first = s.last
	}
}

func (s *sampling) finding() Finding {
	if s.last <= s.first {
		return finding(Warning, "sampling", "no samples arrived, so reports will lack a profile: "+
			"check `ulimit -i`, and that no sandbox refuses timer_create")
	}
	return finding(OK, "sampling", "%.0f samples a second of CPU time", float64(s.count-1)/(s.last-s.first).Seconds())
}

package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"holdup/internal/format"
)

func TestParsePrinted(t *testing.T) {
	const output = "General statistics:\n    total time:      0.7565s\n    total number of events:   8\n"
	seconds, err := parsePrinted(labelled("total time"), output)
	expect(t, nil, err)
	expect(t, 0.7565, seconds)
	_, err = parsePrinted(labelled("time"), output)
	expectError(t, "printed nothing that matches", err)
}

func TestMachineParsers(t *testing.T) {
	expect(t, "Fast 9000", cpuModel("processor\t: 0\nmodel\t\t: 17\nmodel name\t: Fast 9000\n"))
	expect(t, "an unknown CPU", cpuModel(""))
	expect(t, "0.13", versionPattern.FindString("uftrace v0.13 ( x86_64 dwarf python3 )"))
}

func TestUnusablePeersAreRefused(t *testing.T) {
	m := measure{command: func(int) []string { return []string{"true"} }, size: 100, callsPerUnit: 2}
	for want, prefix := range map[string][]string{
		"no-such-tracer is not installed": {"no-such-tracer"},
		"exit status 3: last":             {"sh", "-c", "echo first >&2; echo last >&2; exit 3"},
		"3 bytes cannot hold the 200":     {"sh", "-c", "mkdir trace; echo ab >trace/events"},
	} {
		r := rig{options{timeout: time.Hour}, t.TempDir()}
		_, err := r.runOnce(t.Context(), m, tracer{uftraceName, prefix})
		expectError(t, want, err)
		if _, err := os.Stat(r.path(traceDir)); err == nil {
			t.Errorf("%q left its trace", prefix)
		}
	}
}

func TestAHungRunIsEnded(t *testing.T) {
	r := rig{options{timeout: 20 * time.Millisecond}, t.TempDir()}
	_, err := r.execute(t.Context(), []string{"sleep", "3600"}, nil)
	expectError(t, "did not end within 20ms", err)
}

func countText(t *testing.T, events string) (*census, error) {
	t.Helper()
	dir := t.TempDir()
	expect(t, nil, os.WriteFile(filepath.Join(dir, "a"+format.TextSuffix), []byte(events), 0o600))
	return countEvents(dir)
}

func TestCountEvents(t *testing.T) {
	c, err := countText(t, `0 1 start
1 1 begin kind=join object=1
2 1 end
3 1 begin kind=mutex object=2
4 1 end
5 1 release object=2
6 1 sample
`)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, 2, c.byKind[format.KindBegin])
	expect(t, 2, c.lockEvents())
}

func TestAPartialTraceIsRefused(t *testing.T) {
	_, err := countEvents(t.TempDir())
	expectError(t, "holds no thread", err)
	_, err = countText(t, "0 - stop code=28\n0 1 start\n")
	expectError(t, "untraced", err)
}

func TestTextIsRepeatable(t *testing.T) {
	text := generateText(1000)
	expect(t, 1000, len(text))
	expect(t, true, bytes.HasPrefix(generateText(2000), text))
}

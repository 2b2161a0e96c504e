package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/ingest"
)

// capped runs holdup with so little memory and CPU time that only an early refusal fits.
func capped(words ...string) (string, error) {
	printed, err := exec.Command("sh", append([]string{"-c", `ulimit -d 500000 && ulimit -t 20 && GOMAXPROCS=2 exec holdup "$@"`, "sh"}, words...)...).CombinedOutput()
	return string(printed), err
}

const oneThread = "0 - process pid=100 command=app\n0 - named\n0 - thread id=1 tid=100\n0 1 start\n"

func chunk(thread, role uint32, body []byte) []byte {
	size := binary.Size(format.ChunkRecord{}) + len(body)
	record, _ := binary.Append(nil, binary.LittleEndian, format.ChunkRecord{Magic: spec.ChunkMagic, Size: uint32(size), Thread: thread, Role: role}) // of a fixed size
	return append(record, body...)
}

func packedWith(blocks []byte) string {
	process := chunk(0, spec.RoleDefinitions, append([]byte{byte(format.KindProcess)}, make([]byte, 8)...))
	return packedStart + string(slices.Concat(block(spec.RoleDefinitions, process), blocks, block(255, nil)))
}

func repeated(count int, piece func(number int) string) string {
	var text strings.Builder
	for number := range count {
		text.WriteString(piece(number + 1))
	}
	return text.String()
}

func TestPastTheLimitsAStreamIsRefusedQuickly(t *testing.T) {
	gaps := block(spec.RoleEvents, chunk(1, spec.RoleEvents, bytes.Repeat([]byte{byte(format.KindGap), 1}, 100_000)))
	threads := repeated(4, func(i int) string {
		return string(block(spec.RoleEvents, []byte(repeated(10_000, func(j int) string {
			return string(chunk(uint32(i*10_000+j), spec.RoleEvents, []byte{spec.ShortLeave}))
		}))))
	})
	for want, file := range map[string][]string{
		"it unpacks to over 64 times its size": {"a.packed", packedWith(bytes.Repeat(gaps, 50_000))},
		"it has more threads or chunks than":   {"a.packed", packedWith([]byte(threads))},
		"it has over 1048576 threads":          {"a.events", repeated(2*format.MaxTextThreads, func(i int) string { return fmt.Sprintln(0, i, "gap") })},
		"its line 5 is longer than":            {"a.events", oneThread + "0 - name id=1 text=" + strings.Repeat("n", 2<<20)},
	} {
		if printed, err := capped("report", traceOf(t, file...)); err == nil || !strings.Contains(printed, "is refused, as "+want) {
			t.Errorf("want %q, and got %.500s (%v)", want, printed, err)
		}
	}
}

func TestWhatHoldupPacksIsNeverRefused(t *testing.T) {
	const threads = 5000
	calls := format.Composition{}
	calls.Add(0, format.Process{PID: 100}.At(0))
	for range 500_000 {
		calls.Add(1, format.Enter{}.At(0))
		calls.Add(1, format.Leave{}.At(0))
	}
	for thread := range uint32(threads) {
		calls.Add(thread+1, format.Finish{}.At(0))
	}
	dir := traceOf(t)
	must(t, format.WriteWhole(filepath.Join(dir, "a.packed"), func(out io.Writer) error { return calls.Pack(out) }))
	if r := reportOf(t, dir); len(r.Threads) != threads || r.Regions[0].Calls != 500_000 || !r.Complete {
		t.Errorf("%d threads and the regions %+v are read, with the warnings %q", len(r.Threads), r.Regions, r.Warnings)
	}
}

func TestPastTheOtherLimitsTheRestIsReadWithAWarning(t *testing.T) {
	falseMark := "blck\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x10\x00\x00\x00\x00\x00"
	rank := "0 - rank size=%d\n"
	for want, file := range map[string][]string{
		"a stack has over 4096 frames": {"a.events", oneThread + repeated(10*ingest.MaxDepth, func(i int) string {
			return fmt.Sprintf("0 - stack id=%d callers=%d pcs=1\n%[1]d 1 sample stack=%[1]d\n", i, i-1)
		})},
		"a thread is in over 65536 waits":      {"a.events", oneThread + strings.Repeat("1 1 begin kind=taskwait\n", 70_000)},
		"a job may have 4194304 ranks":         {"a.events", oneThread + fmt.Sprintf(rank, 1<<40)},
		"too many blocks fail their checksums": {"a.packed", packedWith([]byte(strings.Repeat(falseMark, 500_000)))},
		"there are more warnings than these":   {"a.events", oneThread + repeated(100_000, func(i int) string { return fmt.Sprintf("0 - gave_up reason=%d\n", i) })},
		"too many members that left no trace, so": {"a.events", oneThread + fmt.Sprintf(rank, format.MaxRanks) + repeated(10_000, func(i int) string {
			return fmt.Sprintf("0 - group id=%d members=0,%d,1\n", i, format.MaxRanks-i)
		})},
	} {
		if printed, err := capped("report", "--json", traceOf(t, file...)); err != nil || !strings.Contains(printed, want) {
			t.Errorf("want %q, and got %.500s (%v)", want, printed, err)
		}
	}
}

func TestAHugeHoleIsNotReadIntoMemory(t *testing.T) {
	header, _ := binary.Append(nil, binary.LittleEndian, format.HeaderRecord{Magic: [8]byte([]byte(spec.RawMagic))}) // of a fixed size
	for name, want := range map[string]string{
		"a.kept": "its .kept file is damaged", "c.events": "its line 1 is longer", format.ManifestName: "run.json is missing or damaged", format.TotalsName: "totals.json is damaged",
	} {
		dir := traceOf(t, "a.raw", string(header), "b.events", oneThread, name, "")
		must(t, os.Truncate(filepath.Join(dir, name), 8<<30))
		if printed, _ := capped("report", "--json", dir); !strings.Contains(printed, want) {
			t.Errorf("want %q, and got %.500s", want, printed)
		}
	}
}

func TestALongNameIsCut(t *testing.T) {
	dir := traceOf(t, "a.events", oneThread+"0 - thread id=1 name="+strings.Repeat("n", 2*format.MaxText))
	if name := reportOf(t, dir).Threads[0].Name; len(name) != format.MaxText {
		t.Errorf("the name has %d bytes", len(name))
	}
}

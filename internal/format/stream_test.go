package format

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"holdup/internal/format/spec"
)

const example = `0 - process pid=7 host="a b" command="x\x00\"\xff\n"
3 - stack id=1 pcs=0x7f0000001000,0x401000
5 1 start cpu=9
6 1 begin kind=mutex object=1 stack=1 holder=8
9 1 end code=110
7 2 sample stack=1 cpu=3 held=0x10,0x8
`

func open(t *testing.T, name string, content []byte) (*Stream, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	stream, err := OpenStream(path)
	if err == nil {
		t.Cleanup(stream.Close)
	}
	return stream, err
}

func mustOpen(t *testing.T, name string, content []byte) *Stream {
	t.Helper()
	stream, err := open(t, name, content)
	if err != nil {
		t.Fatal(err)
	}
	return stream
}

func textOf(stream *Stream) string {
	var text strings.Builder
	stream.Definitions(func(e *Event) { text.WriteString(e.Text(0) + "\n") })
	stream.Events(func(thread uint32, e *Event) { text.WriteString(e.Text(thread) + "\n") })
	return text.String()
}

func packed(t *testing.T, stream *Stream) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := stream.Pack(&out, nil); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// raw lays chunks out as the probe does, with a hole after each.
func raw(version uint32, signatures string, chunks ...chunk) []byte {
	header := HeaderRecord{Magic: [8]byte([]byte(spec.RawMagic)), Version: version}
	copy(header.Signatures[:], signatures)
	var body []byte
	for _, c := range chunks {
		c.body = append(c.body, make([]byte, spec.ChunkAlign-(chunkRecordSize+len(c.body))%spec.ChunkAlign)...)
		body = append(c.appendTo(body), make([]byte, spec.ChunkAlign)...)
	}
	header.Size = uint64(spec.HeaderSize + len(body))
	data, _ := binary.Append(nil, binary.LittleEndian, &header)
	return append(data, body...)
}

func TestAllThreeFormsHoldTheSameEvents(t *testing.T) {
	text := mustOpen(t, "a.events", []byte(example))
	var chunks []chunk
	for _, role := range []uint32{spec.RoleEvents, spec.RoleDefinitions} {
		text.chunks(role, func(c chunk) { chunks = append(chunks, c) })
	}
	fromRaw := mustOpen(t, "a.raw", raw(spec.Version, spec.Signatures(), chunks...))
	for _, stream := range []*Stream{text, fromRaw, mustOpen(t, "a.packed", packed(t, fromRaw))} {
		if diff := cmp.Diff(example, textOf(stream)); diff != "" || stream.Damage != nil {
			t.Errorf("%s has damage %q, and differs:\n%s", stream.file.Name(), stream.Damage, diff)
		}
	}
}

func TestTextAsEditorsSaveIt(t *testing.T) {
	saved := "\ufeff# a comment\r\n\r\n" + strings.ReplaceAll(strings.TrimSpace(example), "\n", " \r\n\t")
	if stream := mustOpen(t, "a.events", []byte(saved)); textOf(stream) != example || stream.Damage != nil {
		t.Errorf("got %q with damage %q", textOf(stream), stream.Damage)
	}
	wrong := mustOpen(t, "a.events", []byte("1 1 start\n2 1 begin kind=mutx\n3ms 1 finish\n"))
	if got := textOf(wrong); got != "1 1 start\n3000000 1 finish\n" || wrong.Damage[0] != `line 2: "mutx" is not a kind of wait` {
		t.Errorf("got %q with damage %q", got, wrong.Damage)
	}
}

func TestUnknownKindsAndArgumentsAreSkipped(t *testing.T) {
	future := slices.Clone(currentSignatures)
	future[KindStart] += "bn"
	future = append(future, "nb")
	body := []byte{byte(KindStart), 1, 9, 2, 'h', 'i', 5, byte(len(future) - 1), 2, 7, 1, 'x', byte(KindBegin), 3, 99, 0, 0, 0, 0, 0, 0}
	stream := mustOpen(t, "a.raw", raw(spec.Version, strings.Join(future, ","), chunk{ChunkRecord{Thread: 1, Role: spec.RoleEvents}, body}))
	if got := textOf(stream); got != "1 1 start cpu=9\n6 1 begin kind=call\n" || stream.Damage != nil {
		t.Errorf("got %q with damage %q", got, stream.Damage)
	}
}

func TestAgainRepeatsTheLastWait(t *testing.T) {
	const first = "1 1 begin kind=barrier object=2 stack=3\n2 1 begin\n3 1 end\n4 1 end code=4\n"
	got := textOf(mustOpen(t, "a.events", []byte(first+"9 1 again length=3 slot=3\n10 1 again length=5 slot=3")))
	if want := first + "6 1 begin kind=barrier object=2 stack=3\n9 1 end\n9 1 begin kind=barrier object=2 stack=3\n10 1 end\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestAgainRepeatsItsMessageToo(t *testing.T) {
	const call, message = "1 1 begin kind=message stack=3\n1 1 end\n", "1 1 send group=2 bytes=8\n"
	stream := mustOpen(t, "a.events", []byte(call+"1 1 again slot=19\n1 1 again slot=3\n"+message+"1 1 again slot=19\n1 1 again slot=3"))
	if got := textOf(stream); got != call+call+message+call+message+call || len(stream.Damage) != 1 {
		t.Errorf("got %q, with the damage %q", got, stream.Damage)
	}
}

func TestStatusBecomesTheLastEvents(t *testing.T) {
	status := StatusRecord{Thread: 1, Kind: uint16(WaitMutex), Object: 2, Stack: 3, HeldCount: 1, Ticks: 50, Held: [spec.MaxHeld]uint64{0x40, 0x99}}
	body, _ := binary.Append(nil, binary.LittleEndian, status)
	stream := mustOpen(t, "a.raw", raw(spec.Version, spec.Signatures(), chunk{ChunkRecord{Role: spec.RoleStatus}, body}))
	const want = "0 1 hold address=0x40\n50 1 begin kind=mutex object=2 stack=3 held=1\n"
	if got, again := textOf(stream), textOf(mustOpen(t, "a.packed", packed(t, stream))); got != want || again != want {
		t.Errorf("got %q, and packed %q", got, again)
	}
}

func TestLostEventsInARawStreamAreNoticed(t *testing.T) {
	start := []byte{byte(KindStart), 100, 9}
	for want, chunks := range map[string][]chunk{
		"an event is damaged": {{ChunkRecord{Thread: 1, Role: spec.RoleEvents, Sealed: 1}, slices.Concat(start, []byte{0, 0, 0}, start)}},
		"a thread's time runs backwards": {
			{ChunkRecord{Thread: 1, Role: spec.RoleEvents}, start}, {ChunkRecord{Thread: 1, Role: spec.RoleEvents, Sequence: 1, Ticks: 5}, start},
		},
	} {
		stream := mustOpen(t, "a.raw", raw(spec.Version, spec.Signatures(), chunks...))
		if textOf(stream); !slices.Equal(stream.Damage, []string{want}) {
			t.Errorf("the damage is %q, not %q", stream.Damage, want)
		}
	}
}

func TestNewerStreamsAreRefused(t *testing.T) {
	for name, content := range map[string][]byte{
		"a.raw": raw(spec.Version+1, ""), "a.packed": binary.LittleEndian.AppendUint32([]byte(spec.PackedMagic), spec.Version+1),
	} {
		_, err := open(t, name, content)
		if newer, ok := errors.AsType[*NewerError](err); !ok || newer.Version != spec.Version+1 {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

// long returns a packed stream of several blocks, and its events.
func long(t *testing.T) (content []byte, lines []string) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range uint64(60_000) {
		lines = append(lines, Sample{Stack: random.Uint64(), CPU: i + 1}.At(i).Text(1))
	}
	return packed(t, mustOpen(t, "a.events", []byte(strings.Join(lines, "\n")))), lines
}

func TestDamageCostsOnlyItsBlock(t *testing.T) {
	content, lines := long(t)
	flipped := slices.Clone(content)
	flipped[len(flipped)/2] ^= 1
	for damage, bytes := range map[string][]byte{"a block fails its checksum": flipped, "the file is cut short": content[:len(content)*3/4]} {
		stream := mustOpen(t, "a.packed", bytes)
		var sound int
		stream.Events(func(_ uint32, e *Event) {
			if e.Kind == KindSample && e.Text(1) == lines[e.Ticks] {
				sound++
			} else if e.Kind != KindGap {
				t.Fatalf("made up %s", e.Text(1))
			}
		})
		if sound < len(lines)/2 || sound == len(lines) || !slices.Contains(stream.Damage, damage) {
			t.Errorf("%d of %d events are left, with damage %q; want %q", sound, len(lines), stream.Damage, damage)
		}
	}
}

func TestCalibrationFollowsItsPairs(t *testing.T) {
	var clock Calibration
	for _, pair := range [][2]uint64{{3000, 2500}, {1000, 1000}, {2000, 1500}, {2500, 1400}} {
		clock.Add(Clock{Nanos: pair[1]}.At(pair[0]))
	}
	clock.Prepare()
	// The pair that runs backwards is dropped, and past the last one the overall rate holds.
	for ticks, want := range map[uint64]int64{800: 900, 1500: 1250, 2500: 2000, 4000: 3250} {
		if got := clock.Nanos(ticks); got != want {
			t.Errorf("tick %d is at %d ns, want %d", ticks, got, want)
		}
	}
}

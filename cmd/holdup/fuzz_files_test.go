package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"

	"holdup/internal/cache"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/index"
	"holdup/internal/store"
	"holdup/internal/tracetest"
	fixtures "holdup/internal/tracetest/recorded"
)

// smallJob writes two ranks that use a little of everything.
func smallJob(t testing.TB) (dir string) {
	run, ranks := tracetest.NewJob(2, 1)
	main := ranks[0].Thread
	helper := main.Create("helper").Wait(format.WaitMutex, "lock", "helper>get", 2).Finish()
	main.Enter("main").Push("holdup", "step").Take("lock").Work("main>solve", 2).Release("lock", "main>solve").Value("holdup", "x", 1).Pop("holdup").Join(helper)
	main.NewTeam(2).Run("main>loop", func(number int, thread *tracetest.Thread) { thread.Work("main>loop", number+1) })
	main.Allocate("main", 8, 8, 8).StartRange("roctx", "range", 1).Reading("cycles", 5)
	ranks[0].Send(1, 0, "main>put", 0.1).Allreduce("main>sum", 1)
	ranks[1].Receive(0, 0, "main>get", 4.1).Allreduce("main>sum", 1)
	tracetest.Finalize(ranks)
	return run.Write(t, t.TempDir())
}

func FuzzTextStream(f *testing.F) {
	dir := smallJob(f)
	first, second := contentOf(f, streamsOf(f, dir)[0]), string(contentOf(f, streamsOf(f, dir)[1]))
	f.Add(uint8(0), first)
	f.Fuzz(func(t *testing.T, way uint8, text []byte) {
		survive(t, traceOf(t, "a.events", string(text), "b.events", second), way)
	})
}

var (
	unpacker, _ = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1)) // valid options
	packer, _   = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<17))
)

// The parts of a packed stream, as docs/format.md gives them.
const packedStart, blockHead = "holdup-z\x01\x00\x00\x00", 20

func block(role uint32, content []byte) []byte {
	frame := packer.EncodeAll(content, nil)
	rest, _ := binary.Append(nil, binary.LittleEndian, []uint32{role, uint32(len(frame)), uint32(len(content))}) // of a fixed size
	rest = append(rest, frame...)
	return append(binary.LittleEndian.AppendUint32([]byte("blck"), crc32.Checksum(rest, crc32.MakeTable(crc32.Castagnoli))), rest...)
}

// chunksOf returns the content of a packed stream's blocks by role.
func chunksOf(t testing.TB, packed []byte) map[uint32][]byte {
	contents := map[uint32][]byte{}
	for rest := packed[len(packedStart):]; len(rest) > 0; {
		role, end := binary.LittleEndian.Uint32(rest[8:]), blockHead+binary.LittleEndian.Uint32(rest[12:])
		var err error
		contents[role], err = unpacker.DecodeAll(rest[blockHead:end], contents[role])
		must(t, err)
		rest = rest[end:]
	}
	return contents
}

func smallRecordings(f *testing.F) (packed [][]byte) {
	for _, name := range []string{"killed", "annotated", "openmp"} {
		packed = append(packed, contentOf(f, streamsOf(f, fixtures.Write(f, name))[0]))
	}
	return packed
}

func FuzzPackedStream(f *testing.F) {
	f.Add(smallRecordings(f)[0])
	f.Fuzz(func(t *testing.T, packed []byte) { survive(t, traceOf(t, "a.packed", string(packed)), 0) })
}

// FuzzChunks gets past the checksums.
func FuzzChunks(f *testing.F) {
	for _, packed := range smallRecordings(f) {
		chunks := chunksOf(f, packed)
		f.Add(uint8(0), chunks[0], chunks[spec.RoleDefinitions], chunks[spec.RoleEvents], chunks[spec.RoleStatus])
	}
	f.Fuzz(func(t *testing.T, way uint8, header, definitions, events, statuses []byte) {
		blocks := slices.Concat(block(0, header), block(spec.RoleDefinitions, definitions), block(spec.RoleEvents, events), block(spec.RoleStatus, statuses), block(255, nil))
		survive(t, traceOf(t, "a.packed", packedStart+string(blocks)), way)
	})
}

// spreadOut lays chunks out as the probe does.
func spreadOut(chunks []byte) (raw []byte) {
	for len(chunks) > 0 {
		size := int(binary.LittleEndian.Uint32(chunks[4:]))
		whole := make([]byte, (size/spec.ChunkAlign+1)*spec.ChunkAlign)
		copy(whole, chunks[:size])
		binary.LittleEndian.PutUint32(whole[4:], uint32(len(whole)))
		raw, chunks = append(raw, whole...), chunks[size:]
	}
	return raw
}

func FuzzRawStream(f *testing.F) {
	for _, packed := range smallRecordings(f) {
		chunks := chunksOf(f, packed)
		f.Add(uint8(0), slices.Concat(chunks[0], spreadOut(slices.Concat(chunks[spec.RoleDefinitions], chunks[spec.RoleEvents], chunks[spec.RoleStatus]))), []byte{})
		f.Add(uint8(4), slices.Concat(chunks[0], spreadOut(chunks[spec.RoleDefinitions])), chunks[spec.RoleEvents])
	}
	f.Fuzz(func(t *testing.T, way uint8, raw, kept []byte) {
		survive(t, traceOf(t, "a.raw", string(raw), "a.kept", string(kept)), way)
	})
}

func FuzzManifestAndTotals(f *testing.F) {
	dir := smallJob(f)
	first, second := string(contentOf(f, streamsOf(f, dir)[0])), string(contentOf(f, streamsOf(f, dir)[1]))
	printed, err := inProcess("report", "--json", dir)
	must(f, err)
	totals, err := json.Marshal(format.Totals{Cut: 2e6, Report: []byte(printed)})
	must(f, err)
	manifest := `{"format":1,"command":["a"],"job":"x","rank":1,"size":2,"quota":1.5,"pid":100,"start_nanos":1,"end_nanos":9000000,"signal":9,"streams":["a"],"warnings":["w"]}`
	f.Add(uint8(0), []byte(manifest), totals)
	f.Add(uint8(3), []byte(manifest), []byte(`{"cut_nanos":5}`))
	f.Fuzz(func(t *testing.T, way uint8, manifest, totals []byte) {
		survive(t, traceOf(t, "a.events", first, "b.events", second, format.ManifestName, string(manifest), format.TotalsName, string(totals)), way)
	})
}

// FuzzStoredIndex damages an index whose key is right, which only this user could have written.
func FuzzStoredIndex(f *testing.F) {
	dir := tracetest.Pad(f, smallJob(f), cache.Large)
	want, err := inProcess("report", "--json", dir)
	must(f, err)
	place := cache.Of(dir)
	ix, err := index.New(context.Background(), dir, index.Options{Store: store.New(0), Savable: true})
	must(f, err)
	_, err = ix.Save(f.Context(), place)
	must(f, err)
	must(f, ix.Close())
	path := filepath.Join(place.Path(), "index")
	whole := contentOf(f, path)
	f.Add(uint16(0), []byte{}, false)
	f.Add(uint16(100), []byte{0xff}, false)
	f.Add(uint16(100), []byte{}, true)
	f.Fuzz(func(t *testing.T, fromEnd uint16, damage []byte, removes bool) {
		stored, at := bytes.Clone(whole), len(whole)-int(fromEnd)%len(whole)
		if copy(stored[at:], damage); removes {
			stored = stored[at:]
		}
		must(t, os.WriteFile(path, stored, 0o600))
		if got, err := inProcess("report", "--json", dir); err != nil || got != want {
			t.Errorf("the report differs (%v)", err)
		}
	})
}

package otf2

import (
	"cmp"
	"encoding/binary"
	"io"
	"math/bits"
	"slices"

	"holdup/internal/export"
	"holdup/internal/model"
)

// longestEvent bounds an event with its time and attributes, and what ends a chunk.
const longestEvent = 160

// eventFile writes one location's events, and holds two chunks of them at most.
type eventFile struct {
	out        io.WriteCloser
	background *export.BackgroundWriter
	err        error
	chunk      fields
	// count is the number of events so far, and before that of those in earlier chunks.
	count, before uint64
	// now is the last time that the chunk states.
	now model.Nanos
}

// start begins another file, with the buffer of the one before.
func (f *eventFile) start(out io.WriteCloser) {
	*f = eventFile{out: out, background: &export.BackgroundWriter{Out: out}, chunk: f.chunk}
	f.startChunk()
}

func (f *eventFile) startChunk() {
	f.chunk = slices.Grow(f.chunk[:0], smallestChunk).chunkHeader(0, 0)
	f.before = f.count
	f.now = -1
}

// numberChunk puts the numbers of the chunk's first and last events in its header.
func (f *eventFile) numberChunk() { f.chunk[:0].chunkHeader(f.before+1, f.count) }

func (f *eventFile) isFull() bool { return len(f.chunk) > smallestChunk-longestEvent }

func (f *eventFile) nextChunk() {
	f.chunk = append(f.chunk, make(fields, smallestChunk-len(f.chunk))...)
	f.numberChunk()
	if f.err == nil {
		f.err = f.background.Write((*[]byte)(&f.chunk))
	}
	f.startChunk()
}

// at starts an event, and returns the chunk to append it to.
func (f *eventFile) at(time model.Nanos) fields {
	if f.isFull() {
		f.nextChunk()
	}
	f.count++
	if time == f.now {
		return f.chunk
	}
	f.now = time
	return append(f.chunk, recordTime).word(uint64(time))
}

// short writes an event of a kind that has a single number and no length. Most are enters and leaves, so it spells out what
// at and number do, which takes half the time.
func (f *eventFile) short(time model.Nanos, code byte, number uint64) {
	if f.isFull() {
		f.nextChunk()
	}
	end := len(f.chunk)
	f.count++
	if time != f.now {
		room := f.chunk[end : end+9]
		room[0] = recordTime
		f.now = time
		end += 9
		binary.LittleEndian.PutUint64(room[1:], uint64(time))
	}
	room, size := f.chunk[end:end+10], (bits.Len64(number)+7)/8
	room[0] = code
	room[1] = byte(size)
	binary.LittleEndian.PutUint64(room[2:], number)
	f.chunk = f.chunk[:end+2+size]
}

// event writes an event that has only numbers.
func (f *eventFile) event(time model.Nanos, code byte, numbers ...uint64) {
	var body [longestEvent]byte
	f.chunk = f.at(time).record(code, fields(body[:0]).numbers(numbers...))
}

// tagged writes an event whose numbers follow a byte, such as its paradigm.
func (f *eventFile) tagged(time model.Nanos, code, tag byte, numbers ...uint64) {
	var body [longestEvent]byte
	f.chunk = f.at(time).record(code, fields(body[:0]).bytes(tag).numbers(numbers...))
}

// metric writes the value of a metric that has one member. A real value is given as its bits.
func (f *eventFile) metric(time model.Nanos, id uint64, valueType byte, value uint64, with *attributes) {
	var body [longestEvent]byte
	f.chunk = with.take(f.at(time)).record(recordMetric, fields(body[:0]).number(id).bytes(1, valueType).number(value))
}

func (f *eventFile) close() error {
	f.chunk = append(f.chunk, endOfFile...)
	f.numberChunk()
	if f.err = cmp.Or(f.err, f.background.Wait()); f.err == nil { // Flush would give away the memory that the next file needs.
		_, f.err = f.out.Write(f.chunk)
	}
	return cmp.Or(f.err, f.out.Close())
}

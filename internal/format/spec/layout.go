package spec

import (
	"strings"
	"sync"
)

// Sizes and marks of a raw stream.
const (
	RawMagic    = "holdup-r"
	PackedMagic = "holdup-z"
	ChunkMagic  = 0x6b6e6863 // "chnk"
	// ChunkAlign is the size of the smallest chunk. The header takes HeaderSize.
	ChunkAlign = 256
	HeaderSize = 1024
	MaxChunk   = 256 << 10
	// ChunkSizes counts the powers of two from ChunkAlign to MaxChunk.
	ChunkSizes = 11
	MaxHeld    = 22
	// AgainSlots is how many different waits a chunk can repeat.
	AgainSlots = 16
)

// What a chunk holds.
const (
	RoleEvents      = 1
	RoleDefinitions = 2
	RoleStatus      = 3
	RoleFree        = 4
)

// Field is a little-endian integer of Bits bits, or an array of Count of them.
type Field struct {
	Name  string
	Bits  int
	Count int
	Doc   string
}

// Record is a structure that is stored as it lies in memory, without padding.
type Record struct {
	Name   string
	Doc    string
	Fields []Field
}

// Records lists the fixed structures of a stream.
var Records = []Record{
	{"header", "opens a stream.", []Field{
		{"magic", 8, 8, "`" + RawMagic + "`, written last"},
		{"version", 32, 0, "The format's version"},
		{"stop_code", 32, 0, "The `errno` that stopped the recording, or 0"},
		{"stop_ticks", 64, 0, "When it stopped"},
		{"size", 64, 0, "How much of the file is in use"},
		{"control", 64, 0, "The last `window` of the process: its `nanos`, shifted left by 3, plus `paused`. Other processes may change it"},
		{"earlier", 64, 3, "Values that they replaced, in case the process has not seen them"},
		{"alive_nanos", 64, 0, "In a copy of a stream that was still being written, `CLOCK_MONOTONIC` at the time"},
		{"free", 32, ChunkSizes, "For each size of chunk, the offset over 256 of a free one, or 0. Its `sequence` is the next one's"},
		{"padding", 32, 0, "Zero"},
		{"signatures", 8, HeaderSize - 120, "Each event's arguments by code, separated by commas"},
	}},
	{"chunk", "opens each run of events, and each status.", []Field{
		{"magic", 32, 0, "`chnk`, written last"},
		{"size", 32, 0, "In bytes, with this record"},
		{"thread", 32, 0, "The id of the thread whose events follow"},
		{"sequence", 32, 0, "Counts that thread's chunks from 0"},
		{"ticks", 64, 0, "The time that the first event counts from"},
		{"role", 32, 0, "1 events, 2 definitions, 3 a status, 4 nothing: it is free to be used again"},
		{"sealed", 32, 0, "1 once nothing more will be written"},
	}},
	{"status", "is what a thread is in the middle of. It is overwritten in place.", []Field{
		{"thread", 32, 0, "The thread's id, or 0"},
		{"kind", 16, 0, "The kind of the call that it is in, or 0"},
		{"timed", 16, 0, "As in `begin`"},
		{"object", 32, 0, "As in `begin`"},
		{"stack", 32, 0, "As in `begin`"},
		{"holder", 32, 0, "As in `begin`"},
		{"mutex", 32, 0, "As in `begin`"},
		{"name", 32, 0, "As in `begin`"},
		{"held_count", 32, 0, "How many of `held` are in use"},
		{"ticks", 64, 0, "When the call began"},
		{"seen", 64, 0, "When the thread was last found running inside a call"},
		{"held", 64, MaxHeld, "The addresses of the locks that it holds"},
	}},
	{"room", "is the file `" + RoomFile + "`, which a recorder and its processes share while they run.", []Field{
		{"taken", 64, 0, "The bytes of all chunks that were ever taken"},
		{"pause_at", 64, 0, "A process that takes more pauses"},
		{"stop_at", 64, 0, "A process that needs more stops recording"},
		{"refusals", 64, 0, "How often that has happened"},
		{"starved", 64, 0, "1 if a process has paused for room"},
		{"paused", 64, 0, "The reasons that a new process image starts paused for"},
		{"largest_chunk", 64, 0, "The size that chunks grow to"},
		{"forget_after", 64, 0, "How many bytes of definitions lead to a `forget`"},
	}},
}

// Signatures is the header's description of this version's events.
var Signatures = sync.OnceValue(func() string {
	signatures := make([]string, len(Events))
	for code, event := range Events {
		signatures[code] = event.Signature()
	}
	return strings.Join(signatures, ",")
})

// MemoryLibrary is the module that wraps the allocator. A stack that passes through it is inside an allocation or a free.
const MemoryLibrary = "libholdup-memory.so"

// Package control pauses and resumes a running recording. No signal goes to the program: each process reads the
// pause state from its stream's header, and a new process takes it from the recorder's room file.
package control

import (
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// Room is the page that a recorder shares with its processes. Its fields need atomic access.
type Room struct {
	*format.RoomRecord
	// StreamDir says where the streams are now. That is dir, unless the program has deleted them.
	StreamDir func() string
	dir       string
	memory    []byte
}

// NewRoom creates and maps the room file in the streams' directory, with no size limit set.
func NewRoom(dir string) (*Room, error) {
	path := filepath.Join(dir, spec.RoomFile)
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	room := &Room{dir: dir, StreamDir: func() string { return dir }}
	if _, err = file.Write(make([]byte, os.Getpagesize())); err == nil {
		room.memory, err = unix.Mmap(int(file.Fd()), 0, os.Getpagesize(), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	}
	if err != nil {
		_ = os.Remove(path)
		return nil, err
	}
	// The table is written, not just sized, so that a full disk cannot fault a process that counts in it. Without room for
	// it, a wait that another process ends has no cause.
	_, _ = file.WriteAt(make([]byte, spec.ChannelTableSize), spec.ChannelTableStart)
	const never = ^uint64(0)
	room.RoomRecord = (*format.RoomRecord)(unsafe.Pointer(&room.memory[0]))
	*room.RoomRecord = format.RoomRecord{PauseAt: never, StopAt: never, ForgetAfter: never, LargestChunk: spec.MaxChunk}
	return room, nil
}

// Streams lists the raw streams.
func (r *Room) Streams() []string { return StreamsIn(r.StreamDir()) }

// StreamsIn lists the raw streams in a directory.
func StreamsIn(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // without the directory, there are none
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == format.RawSuffix {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// SetPaused sets and clears reasons to be paused, for all processes and those to come.
func (r *Room) SetPaused(set, unset uint64) {
	now := format.MonotonicNanos()
	atomic.OrUint64(&r.Paused, set)
	atomic.AndUint64(&r.Paused, ^unset)
	for _, path := range r.Streams() {
		_ = format.SetPaused(path, set, unset, now) // one that has no header yet will look at the room
	}
}

// Close unmaps the room file, and removes it unless a process outlives the recorder: that process's children must
// keep within the limit too.
func (r *Room) Close() {
	if !slices.ContainsFunc(r.Streams(), format.IsWritten) {
		_ = os.Remove(filepath.Join(r.dir, spec.RoomFile))
	}
	_ = unix.Munmap(r.memory)
}

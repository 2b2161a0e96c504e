package tracedir

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"holdup/internal/format"
	"holdup/internal/record/host"
)

// isLocked reports whether any process holds a lock on the file.
func isLocked(path string) bool {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return !tryLock(file)
}

// tryLock takes an exclusive lock, and reports false only if another process holds one. A file system without locks
// counts as success.
func tryLock(file *os.File) bool {
	return !errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// CopyInterval is how often a spooled stream is copied to the trace directory, and so how much is lost with a node.
const CopyInterval = 2 * time.Second

// HasEnded reports whether a raw stream can no longer grow, for a process that is not its recorder. In doubt it
// says no, since packing removes the raw stream.
func HasEnded(path string) bool {
	dir := filepath.Dir(path)
	if system, err := host.FileSystemOf(dir); err == nil && !system.Network {
		return !isLocked(path) && !isRecording(dir)
	}
	// Locks may not reach this node. But a recorder renews its copy of a spooled stream every few
	// seconds, and makes it anew if it was only suspended.
	manifest, _ := format.ReadManifest(dir)
	info, err := os.Stat(path)
	return manifest.Spooled && err == nil && (manifest.End != 0 || time.Since(info.ModTime()) > 30*CopyInterval)
}

// isRecording reports whether a recorder has claimed dir, or may have.
func isRecording(dir string) bool {
	file, err := os.Open(dir)
	if err != nil {
		return true
	}
	defer func() { _ = file.Close() }()
	return !TryShare(file)
}

// TryShare takes a shared lock, and reports false only if a recorder holds the exclusive one.
func TryShare(file *os.File) bool {
	return !errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

package record

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"holdup/internal/format"
	"holdup/internal/record/host"
	"holdup/internal/symbol"
)

// FinishStream does for a raw stream what its recorder was kept from doing, and returns the stream's
// path afterwards. One that may still grow stays raw. An error means that the stream is best left alone.
func FinishStream(path string, resolver *symbol.Resolver) (string, error) {
	if filepath.Ext(path) != format.RawSuffix {
		return path, nil
	}
	stream, err := format.OpenStream(path)
	if err != nil {
		return path, err
	}
	defer stream.Close()
	// Another node may have the files, and names that are stored are never looked up again.
	for _, event := range symbol.NamesIfOwn(stream, resolver) {
		if event.Kind == format.KindNamed && event.Named().Problem != "" {
			return path, errors.New(event.Named().Problem)
		}
	}
	dir := filepath.Dir(path)
	if !hasEnded(path) || (packer{dir: dir, resolver: resolver}).pack(path, &watchedWriter{ctx: context.Background()}) != nil {
		return path, nil
	}
	return packedPath(path, dir), nil
}

// hasEnded errs towards no, since packing removes the raw stream.
func hasEnded(path string) bool {
	dir := filepath.Dir(path)
	if system, err := host.FileSystemOf(dir); err == nil && !system.Network {
		return !isLocked(path) && !isRecording(dir)
	}
	// Locks may not reach this node. But a recorder renews its copy of a spooled stream every few
	// seconds, and makes it anew if it was only suspended.
	manifest, _ := format.ReadManifest(dir)
	info, err := os.Stat(path)
	return manifest.Spooled && err == nil && (manifest.End != 0 || time.Since(info.ModTime()) > 30*copyInterval)
}

func isRecording(dir string) bool {
	file, err := os.Open(dir)
	if err != nil {
		return true
	}
	defer func() { _ = file.Close() }()
	return !tryShare(file)
}

// tryShare fails only if a recorder has the file to itself.
func tryShare(file *os.File) bool {
	return !errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

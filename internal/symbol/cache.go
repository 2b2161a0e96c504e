package symbol

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// cacheLimit bounds the unpacked sections that are kept between runs.
const cacheLimit = 1 << 30

// ownCache returns the path of a directory in holdup's cache.
func ownCache(name string) (string, error) {
	root, err := os.UserCacheDir()
	return filepath.Join(root, "holdup", name), err
}

// cachedFile opens the file of a size that is stored under a key. If there is none, write makes it.
func cachedFile(key string, size int64, write func(io.Writer) error) (*os.File, error) {
	dir, err := ownCache("sections")
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, key)
	if file := reuse(path, size); file != nil {
		return file, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	partial, err := os.OpenFile(path+".partial", os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	// A job's ranks all finish at once, and one does the work. Where there are no locks, they write the same bytes.
	_ = syscall.Flock(int(partial.Fd()), syscall.LOCK_EX)
	if file := reuse(path, size); file != nil {
		_ = partial.Close()
		return file, nil
	}
	if err := write(partial); err != nil {
		_, _ = os.Remove(partial.Name()), partial.Close()
		return nil, err
	}
	_ = os.Rename(partial.Name(), path) // It serves this run even without its name.
	_ = syscall.Flock(int(partial.Fd()), syscall.LOCK_UN)
	trimCache(dir, cacheLimit)
	return partial, nil
}

// reuse opens a whole file and marks it as used, or returns nil.
func reuse(path string, size int64) *os.File {
	if info, err := os.Stat(path); err != nil || info.Size() != size {
		return nil
	}
	_ = os.Chtimes(path, time.Time{}, time.Now())
	file, _ := os.Open(path)
	return file
}

// trimCache removes the files that were used longest ago, until the others fit.
func trimCache(dir string, limit int64) {
	entries, _ := os.ReadDir(dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		if limit -= file.Size(); limit < 0 {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}

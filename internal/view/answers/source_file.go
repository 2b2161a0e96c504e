package answers

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"holdup/internal/human"
)

const mostSourceBytes = 4 << 20

// sourceExtensions are those of compiled languages and Python, which keeps out the keys and settings that lie among them.
var sourceExtensions = strings.Fields(`.c .h .i .cc .cp .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .tpp .tcc .txx .inl .inc .cu .cuh .hip .cl .ispc
	.f .for .ftn .fpp .f77 .f90 .f95 .f03 .f08 .cuf .rs .go .zig .d .nim .swift .m .mm .adb .ads .pas .chpl .py .pyw .pyx .ml .hs .s .asm .y .l .ll .yy`)

func namedLikeSource(path string) bool {
	return slices.Contains(sourceExtensions, strings.ToLower(filepath.Ext(path)))
}

type sourceFile struct {
	path, text string
	changed    time.Time
}

// findSource reads the file below one of dirs that has the longest end of a path, since a tree may have been moved.
func findSource(dirs []string, named string) (sourceFile, error) {
	for rest, more := filepath.Clean("/"+named), true; more; _, rest, more = strings.Cut(rest, "/") {
		for _, dir := range dirs {
			path, err := filepath.EvalSymlinks(filepath.Join(dir, rest))
			if err == nil && slices.ContainsFunc(dirs, func(dir string) bool { return isBelow(dir, path) }) {
				return readSource(filepath.Join(dir, rest))
			}
		}
	}
	return sourceFile{}, errors.New("it is below no directory that --source names")
}

func isBelow(dir, path string) bool {
	dir, _ = filepath.EvalSymlinks(dir) // nothing is below the empty name
	rest, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rest)
}

func readSource(named string) (sourceFile, error) {
	path, err := filepath.EvalSymlinks(named)
	if errors.Is(err, fs.ErrNotExist) {
		return sourceFile{}, errors.New("it is no longer there, so say where it is with `holdup view --source DIR`")
	} else if err != nil {
		return sourceFile{}, err
	}
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return sourceFile{}, err
	case !namedLikeSource(path) || !info.Mode().IsRegular():
		return sourceFile{}, errors.New("it is not a regular source file")
	case info.Size() > mostSourceBytes:
		return sourceFile{}, fmt.Errorf("it is larger than %s", human.Bytes(mostSourceBytes))
	}
	// These flags hold even if it has just been replaced by a link or a pipe.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return sourceFile{}, err
	}
	defer func() { _ = file.Close() }() // only read
	content, err := io.ReadAll(io.LimitReader(file, info.Size()))
	if bytes.IndexByte(content, 0) >= 0 {
		return sourceFile{}, errors.New("it is not text")
	}
	return sourceFile{named, strings.TrimPrefix(string(content), "\ufeff"), info.ModTime()}, err
}

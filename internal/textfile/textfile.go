// Package textfile reads the files that users write, however their editor has saved them.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxSize is far more than the names of any program's functions.
const maxSize = 64 << 20

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Read returns a file's text as UTF-8, without a byte order mark and with \n for each line's end.
func Read(path string) (string, error) {
	content, err := readStart(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return "", fmt.Errorf("cannot read %s: %w: check its name", path, failure.Err)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	switch {
	case err != nil || strings.ContainsRune(string(text), 0):
		return "", fmt.Errorf("%s is not plain text: save it as UTF-8", path)
	case len(content) > maxSize:
		return "", fmt.Errorf("%s is longer than %d MiB: name many functions with one pattern", path, maxSize>>20)
	}
	lines := lineEnds.Replace(string(text))
	if !utf8.ValidString(lines) {
		line := slices.IndexFunc(strings.Split(lines, "\n"), func(line string) bool { return !utf8.ValidString(line) })
		return "", fmt.Errorf("%s:%d: this line is not UTF-8: save the file in that encoding", path, line+1)
	}
	return lines, nil
}

func readStart(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, maxSize+1))
}

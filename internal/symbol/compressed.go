package symbol

import (
	"bufio"
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zstd"
)

// cachedFrom is the size from which a section is unpacked into the cache, rather than into memory.
const cachedFrom = 1 << 20

// A compressedSection is a section as distributions ship it.
type compressedSection struct {
	method elf.CompressionType
	stream section
	size   uint64 // once it is unpacked
}

// compression reports whether a section is compressed, in the standard way or in GNU's older one.
func (im *image) compression(header *elf.Section, stored section) (compressedSection, bool) {
	const longestHeader = 24
	c, compressed := stored.read(0, longestHeader), compressedSection{method: elf.COMPRESS_ZLIB}
	switch word := im.pointerSize(); {
	case header.Flags&elf.SHF_COMPRESSED != 0:
		compressed.method = elf.CompressionType(c.fixed(4))
		c.align(word)
		compressed.size = c.fixed(word)
		c.take(word) // the alignment
	case strings.HasPrefix(header.Name, ".zdebug") && string(c.take(4)) == "ZLIB":
		c.order = binary.BigEndian
		compressed.size = c.fixed(8)
	default:
		return compressed, false
	}
	compressed.stream = stored.part(c.offset, stored.size)
	return compressed, true
}

// content returns an empty section if the stream is corrupt. modified is when its file last changed.
func (c compressedSection) content(modified time.Time) section {
	if c.stream.size == 0 {
		return section{}
	}
	if c.size >= cachedFrom {
		if file, err := cachedFile(c.cacheKey(modified), int64(c.size), c.unpack); err == nil {
			return section{file, c.size, c.stream.order}
		}
	}
	var data bytes.Buffer
	if c.unpack(&data) != nil {
		return section{}
	}
	return sectionOf(data.Bytes(), c.stream.order)
}

// cacheKey has the stream's end, where its checksum is.
func (c compressedSection) cacheKey(modified time.Time) string {
	const tail = 4096
	end := c.stream.read(c.stream.size-min(tail, c.stream.size), tail).data
	return fmt.Sprintf("%x-%x-%x", xxhash.Sum64(end), c.size, modified.UnixNano())
}

func (c compressedSection) unpack(out io.Writer) error {
	const bufferSize, zlibHeaderSize = 256 << 10, 2
	in := bufio.NewReaderSize(io.NewSectionReader(c.stream.from, 0, int64(c.stream.size)), int(min(c.stream.size, bufferSize)))
	var content io.Reader
	switch c.method {
	case elf.COMPRESS_ZLIB: // Checking its checksum would take a fifth longer.
		_, _ = in.Discard(zlibHeaderSize)
		content = flate.NewReader(in)
	case elf.COMPRESS_ZSTD:
		decoder, err := zstd.NewReader(in)
		if err != nil {
			return err
		}
		defer decoder.Close()
		content = decoder
	default:
		return fmt.Errorf("unknown compression %v", c.method)
	}
	if size, err := io.CopyN(out, content, int64(c.size)); err != nil || uint64(size) != c.size {
		return fmt.Errorf("only %d of %d bytes were unpacked: %w", size, c.size, err)
	}
	return nil
}

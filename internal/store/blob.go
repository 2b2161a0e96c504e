package store

import (
	"bufio"
	"io"
)

// Blob is bytes of any length, as the pages that hold them.
type Blob []Page

// BlobWriter makes a blob. Its writes never fail.
type BlobWriter struct {
	*bufio.Writer
	pages blobPages
}

type blobPages struct {
	store *Store
	blob  Blob
}

const blobPageSize = 16 << 10

// NewBlob starts an empty blob.
func (s *Store) NewBlob() *BlobWriter {
	w := &BlobWriter{pages: blobPages{store: s}}
	w.Writer = bufio.NewWriterSize(&w.pages, blobPageSize)
	return w
}

func (p *blobPages) Write(data []byte) (int, error) {
	for from := 0; from < len(data); from += blobPageSize {
		p.blob = append(p.blob, p.store.Put(data[from:min(from+blobPageSize, len(data))]))
	}
	return len(data), nil
}

// Finish returns the blob.
func (w *BlobWriter) Finish() Blob {
	_ = w.Flush()
	return w.pages.blob
}

// ReadBlob returns a reader of a blob's bytes.
func (s *Store) ReadBlob(blob Blob) io.Reader { return &blobReader{store: s, pages: blob} }

type blobReader struct {
	store          *Store
	pages          Blob
	unread, buffer []byte
}

func (r *blobReader) Read(into []byte) (int, error) {
	if len(r.unread) == 0 {
		if len(r.pages) == 0 {
			return 0, io.EOF
		}
		if r.unread = r.store.Get(r.pages[0], &r.buffer); r.unread == nil {
			return 0, r.store.Err()
		}
		r.pages = r.pages[1:]
	}
	count := copy(into, r.unread)
	r.unread = r.unread[count:]
	return count, nil
}

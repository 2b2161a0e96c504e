package export

import (
	"io"

	"golang.org/x/sync/errgroup"
)

// fullBuffer is how many bytes of records are worth a write.
const fullBuffer = 256 << 10

// BackgroundWriter writes one buffer while its user fills the next, since the kernel takes about as long as the encoding.
// Each buffer goes out in one Write, so several of these may share a job's Out as long as buffers hold whole records.
type BackgroundWriter struct {
	Out     io.Writer
	writing errgroup.Group
	// spare is the buffer that was taken last. It is free once that has been written.
	spare []byte
}

// Write takes a buffer to write, and leaves an empty one in its place. An error is that of an earlier buffer.
func (w *BackgroundWriter) Write(buffer *[]byte) error {
	if err := w.writing.Wait(); err != nil {
		return err
	}
	full := *buffer
	*buffer = w.spare[:0]
	w.spare = full
	w.writing.Go(func() error {
		_, err := w.Out.Write(full)
		return err
	})
	return nil
}

// WriteIfFull is Write, but leaves a buffer alone until it has enough.
func (w *BackgroundWriter) WriteIfFull(buffer *[]byte) error {
	if len(*buffer) < fullBuffer {
		return nil
	}
	return w.Write(buffer)
}

// Flush is Write, followed by Wait.
func (w *BackgroundWriter) Flush(buffer *[]byte) error {
	if err := w.Write(buffer); err != nil {
		return err
	}
	return w.Wait()
}

// Wait returns once all that was taken is written.
func (w *BackgroundWriter) Wait() error { return w.writing.Wait() }

package format

import (
	"context"
	"encoding/binary"
	"errors"
	"math/bits"
	"os"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"holdup/internal/format/spec"
)

// withHeader maps a raw stream's header, which its process reads and changes meanwhile.
func withHeader(path string, use func(*os.File, *HeaderRecord) error) error {
	file, err := os.OpenFile(path, os.O_RDWR|noFollow(path), 0)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	start := make([]byte, spec.HeaderSize)
	if _, err := file.ReadAt(start, 0); err != nil || string(start[:len(spec.RawMagic)]) != spec.RawMagic {
		return ErrNoHeader
	}
	memory, err := unix.Mmap(int(file.Fd()), 0, spec.HeaderSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return err
	}
	return errors.Join(use(file, (*HeaderRecord)(unsafe.Pointer(&memory[0]))), unix.Munmap(memory))
}

// SetPaused sets and clears reasons why the process of a raw stream is paused, as of a time.
func SetPaused(path string, set, unset uint64, nanos int64) error {
	const reasons = 1<<spec.ReasonBits - 1
	return withHeader(path, func(_ *os.File, header *HeaderRecord) error {
		for {
			word := atomic.LoadUint64(&header.Control)
			wanted := word&reasons&^unset | set
			if wanted == word&reasons {
				return nil
			}
			remember(header, word)
			if atomic.CompareAndSwapUint64(&header.Control, word, max(uint64(nanos), word>>spec.ReasonBits+1)<<spec.ReasonBits|wanted) {
				return nil
			}
		}
	})
}

// StoppedEarly reports whether the probe gave up recording into a raw stream, as on a full disk.
func StoppedEarly(path string) (stopped bool) {
	_ = withHeader(path, func(_ *os.File, header *HeaderRecord) error { // without a header it has not begun
		stopped = header.StopCode != 0
		return nil
	})
	return stopped
}

// remember keeps a value of the control word in place of the oldest.
func remember(header *HeaderRecord, word uint64) {
	oldest := &header.Earlier[0]
	for i := range header.Earlier {
		if atomic.LoadUint64(&header.Earlier[i]) < atomic.LoadUint64(oldest) {
			oldest = &header.Earlier[i]
		}
	}
	atomic.StoreUint64(oldest, word)
}

// free empties pieces, and once `emptied` has succeeded, offers them to the probe.
func free(ctx context.Context, path string, pieces []Piece, emptied func() error) error {
	return withHeader(path, func(file *os.File, header *HeaderRecord) error {
		write := func(piece Piece, field uintptr, value uint32) error {
			_, err := file.WriteAt(binary.LittleEndian.AppendUint32(nil, value), piece.Offset+int64(field))
			return err
		}
		for _, piece := range pieces {
			if err := errors.Join(write(piece, unsafe.Offsetof(ChunkRecord{}.Role), spec.RoleFree), zero(file, piece), ctx.Err()); err != nil {
				return err
			}
		}
		if err := emptied(); err != nil {
			return err
		}
		for _, piece := range pieces {
			if bits.OnesCount32(piece.Size) != 1 || piece.Offset/spec.ChunkAlign >= 1<<32 {
				continue
			}
			list := &header.Free[bits.TrailingZeros32(piece.Size/spec.ChunkAlign)]
			for listed := false; !listed; {
				head := atomic.LoadUint32(list)
				if err := write(piece, unsafe.Offsetof(ChunkRecord{}.Sequence), head); err != nil {
					return err
				}
				listed = atomic.CompareAndSwapUint32(list, head, uint32(piece.Offset/spec.ChunkAlign))
			}
		}
		return nil
	})
}

// zero gives a piece's whole pages back to the disk, if that can be done.
func zero(file *os.File, piece Piece) error {
	offset, size := piece.Offset+int64(chunkRecordSize), int64(piece.Size)-int64(chunkRecordSize)
	if size > int64(os.Getpagesize()) && unix.Fallocate(int(file.Fd()), unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, offset, size) == nil {
		return nil
	}
	_, err := file.WriteAt(make([]byte, size), offset)
	return err
}

package index

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
)

// DefaultBudget is how many bytes of full blocks a store keeps in memory.
const DefaultBudget = 64 << 20

// Store holds the blocks of many series: in memory up to a budget, and the rest in a nameless
// temporary file. Different series may be written at once.
type Store struct {
	budget atomic.Int64

	mutex sync.Mutex
	file  *os.File
	size  int64
	// recent follows the file's size bytes. Blocks are too small to be written one by one.
	recent []byte
	full   bool
	err    error
}

// NewStore returns a store that keeps this many bytes in memory.
func NewStore(budget int64) *Store {
	s := &Store{}
	s.budget.Store(budget)
	return s
}

// put returns where it wrote a block, or false if the block is to stay in memory.
func (s *Store) put(block []byte) (offset int64, written bool) {
	const gathered = 256 << 10
	if s.budget.Add(-int64(len(block))) >= 0 {
		return 0, false
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.recent) >= gathered && !s.flush() {
		return 0, false
	}
	offset, s.recent = s.size+int64(len(s.recent)), append(s.recent, block...)
	return offset, true
}

// flush tries no more once it has failed. What is recent then stays so.
func (s *Store) flush() bool {
	if s.file == nil && !s.full {
		if s.file, _ = os.CreateTemp("", "holdup-index-"); s.file != nil {
			_ = os.Remove(s.file.Name())
		}
	}
	if !s.full {
		_, err := s.file.WriteAt(s.recent, s.size) // also if there is no file
		s.full = err != nil
	}
	if !s.full {
		s.size, s.recent = s.size+int64(len(s.recent)), s.recent[:0]
	}
	return !s.full
}

func (s *Store) read(block []byte, offset int64) {
	if !s.withRecent(offset, func(recent []byte) { copy(block, recent) }) {
		_, err := s.file.ReadAt(block, offset)
		s.fail(err)
	}
}

func (s *Store) rewrite(record []byte, offset int64) {
	if !s.withRecent(offset, func(recent []byte) { copy(recent, record) }) {
		_, err := s.file.WriteAt(record, offset)
		s.fail(err)
	}
}

// withRecent reports false if the bytes at offset are in the file.
func (s *Store) withRecent(offset int64, use func([]byte)) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if offset >= s.size {
		use(s.recent[offset-s.size:])
	}
	return offset >= s.size
}

func (s *Store) fail(err error) {
	if err != nil {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.err = fmt.Errorf("the temporary index failed: %w; point TMPDIR at a sound disk", err)
	}
}

// Close frees the file. It returns any error that made records read wrongly.
func (s *Store) Close() error {
	if s.file != nil {
		_ = s.file.Close()
	}
	return s.err
}

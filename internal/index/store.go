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
	size   atomic.Int64
	file   func() (*os.File, error)
	mutex  sync.Mutex
	opened *os.File
	err    error
}

// NewStore returns a store that keeps this many bytes in memory.
func NewStore(budget int64) *Store {
	s := &Store{}
	s.budget.Store(budget)
	s.file = sync.OnceValues(func() (*os.File, error) {
		file, err := os.CreateTemp("", "holdup-index-")
		if err != nil {
			return nil, err
		}
		s.opened = file
		return file, os.Remove(file.Name())
	})
	return s
}

// put returns where it wrote a block, or false if the block is to stay in memory.
func (s *Store) put(block []byte) (offset int64, written bool) {
	if s.budget.Add(-int64(len(block))) >= 0 {
		return 0, false
	}
	file, err := s.file()
	if err != nil {
		return 0, false
	}
	offset = s.size.Add(int64(len(block))) - int64(len(block))
	_, err = file.WriteAt(block, offset)
	return offset, err == nil
}

func (s *Store) read(block []byte, offset int64) {
	_, err := s.opened.ReadAt(block, offset)
	s.fail(err)
}

func (s *Store) rewrite(record []byte, offset int64) {
	_, err := s.opened.WriteAt(record, offset)
	s.fail(err)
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
	if s.opened != nil {
		_ = s.opened.Close()
	}
	return s.err
}

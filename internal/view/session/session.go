// Package session holds what the viewer's routes share: one trace, its index, its cache, and the progress of long work.
package session

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"holdup/internal/assemble"
	"holdup/internal/cache"
	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/progress"
	"holdup/internal/store"
)

// Session is one trace that is being viewed.
type Session struct {
	Dir string
	// Cores overrides each host's capacity if it is positive.
	Cores float64
	// SourceDirs are the absolute paths of the directories that the user lets source files be read from.
	SourceDirs []string
	// Other is the trace to compare with, or nil.
	Other *Session
	// Progress is shown on the page. Start a bar on it with progress.New, or pass it as a report's Progress.
	Progress *progress.Board

	life context.Context
	end  context.CancelFunc

	startIndex func()
	indexed    chan struct{}
	ix         *index.Index
	err        error
	folds      int64 // when it was indexed
	analyses   chan struct{}

	cache     *cache.Cache
	wasStored bool
	// storing counts the files on their way to the cache. It is an RWMutex since they may begin while Close waits.
	storing sync.RWMutex
	mutex   sync.Mutex
	files   map[string]*cached
	stored  atomic.Int64
}

// mostAnalyses bounds the memory of long questions.
const mostAnalyses = 2

// headStart is what a stored first screen gets, which needs no index: checking a stored one means reading all of it.
const headStart = time.Second

// Open starts to index the trace in dir, and returns at once. It fails if dir is no trace.
func Open(dir string, cores float64) (*Session, error) {
	s := &Session{
		Dir: dir, Cores: cores, Progress: &progress.Board{}, cache: cache.Of(dir),
		indexed: make(chan struct{}), analyses: make(chan struct{}, mostAnalyses), files: map[string]*cached{},
	}
	if s.wasStored = index.IsSaved(s.cache); !s.wasStored {
		if _, err := assemble.Open(dir); err != nil {
			return nil, err
		}
	}
	s.life, s.end = context.WithCancel(context.Background())
	s.startIndex = sync.OnceFunc(func() {
		go func() {
			defer close(s.indexed)
			s.err = guarded(s.index)
		}()
	})
	if s.wasStored {
		time.AfterFunc(headStart, s.startIndex)
	} else {
		s.startIndex()
	}
	return s, nil
}

func (s *Session) index() (err error) {
	if s.ix = index.Load(s.life, s.Dir, s.cache); s.ix != nil {
		return nil
	}
	defer format.HoldTrace(s.Dir)()
	// What is in memory stays there for hours.
	options := index.Options{Store: store.New(index.DefaultBudget / 8), Savable: s.cache != nil, Progress: s.Progress}
	if s.ix, err = index.New(s.life, s.Dir, options); err == nil {
		s.folds = foldsOf(s.ix)
		s.store(func() (int64, error) { return s.ix.Save(s.life, s.cache) })
	}
	return err
}

// Context ends when the session is closed. It is for work that outlives a request.
func (s *Session) Context() context.Context { return s.life }

// Close ends the work of the session and of Other. What is on its way to the cache gets a moment to arrive.
func (s *Session) Close() {
	const grace = 2 * time.Second
	timer := time.AfterFunc(grace, s.end)
	if s.Other != nil {
		s.Other.Close()
	}
	s.storing.Lock()
	defer s.storing.Unlock()
	timer.Stop()
	s.end()
}

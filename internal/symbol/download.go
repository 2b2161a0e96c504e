package symbol

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"holdup/internal/human"
	"holdup/internal/progress"
)

// The ways in which a download ends.
type downloadResult int

const (
	fetched downloadResult = iota
	notFound
	timedOut
	unreachable
	failed // in any other way, or skipped
)

// ignoresInterrupt is true in a script's background job. It is read before the recorder sets its handler.
var ignoresInterrupt = signal.Ignored(os.Interrupt)

// downloads tells the user of slow downloads, and lets Ctrl-C skip them all.
type downloads struct {
	notices   io.Writer
	announced sync.Once

	active    atomic.Int32
	waited    atomic.Int64 // in nanoseconds, for those that have ended
	skippedAt atomic.Pointer[time.Time]
}

// TakesInterrupt reports whether a Ctrl-C that has just come is for a download, and so should end nothing else.
func (r *Resolver) TakesInterrupt() bool {
	const sameKeyPress = 250 * time.Millisecond
	d := r.search.servers
	if d == nil {
		return false
	}
	if d.active.Load() > 0 {
		return true
	}
	skipped := d.skippedAt.Load()
	return skipped != nil && time.Since(*skipped) < sameKeyPress
}

// get passes a file's content to store. The server may stay silent for as long as patience.
func (d *downloads) get(url, name string, patience time.Duration, store func(io.Reader) error) downloadResult {
	if d.skippedAt.Load() != nil {
		return failed
	}
	ctx, end := d.begin(name)
	defer end()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(patience, func() { cancel(os.ErrDeadlineExceeded) })
	defer watchdog.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return unreachable
	}
	response, err := http.DefaultClient.Do(request)
	if netErr, ok := errors.AsType[net.Error](err); ok && netErr.Timeout() {
		return timedOut
	} else if err != nil {
		return unreachable
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode == http.StatusNotFound {
		return notFound
	} else if response.StatusCode != http.StatusOK {
		return failed
	}
	bar := progress.New(d.notices, "holdup: downloading; Ctrl-C skips", sizeOfDownload(response))
	defer bar.Done()
	switch err := store(watchedReader{response.Body, watchdog, patience, bar}); {
	case err == nil:
		return fetched
	case errors.Is(context.Cause(ctx), os.ErrDeadlineExceeded):
		return unreachable
	}
	return failed
}

// sizeOfDownload returns 0 or less if the server does not say. A compressed answer has the size in a header of debuginfod's own.
func sizeOfDownload(response *http.Response) int64 {
	if size, err := strconv.ParseInt(response.Header.Get("X-Debuginfod-Size"), 10, 64); err == nil {
		return size
	}
	return response.ContentLength
}

// begin returns a context that Ctrl-C cancels, and a function to call when the download has ended.
func (d *downloads) begin(name string) (context.Context, func()) {
	const noticeable = 500 * time.Millisecond
	ctx, stop := context.Background(), func() {}
	if !ignoresInterrupt {
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt)
	}
	d.active.Add(1)
	start := time.Now()
	notice := time.AfterFunc(noticeable-time.Duration(d.waited.Load()), func() {
		d.announced.Do(func() {
			progress.Say(d.notices, "holdup: asking the servers in DEBUGINFOD_URLS for the debug information of "+human.Plain(name)+"; Ctrl-C skips that")
		})
	})
	return ctx, func() {
		notice.Stop()
		if ctx.Err() != nil && d.skippedAt.CompareAndSwap(nil, new(time.Now())) {
			progress.Say(d.notices, "holdup: skipped the downloads, so some code may have no names or lines")
		}
		stop()
		d.waited.Add(int64(time.Since(start)))
		d.active.Add(-1)
	}
}

// A watchedReader puts off a timer at each read, so that a large download may outlast it.
type watchedReader struct {
	source   io.Reader
	watchdog *time.Timer
	patience time.Duration
	bar      *progress.Bar
}

func (r watchedReader) Read(p []byte) (int, error) {
	r.watchdog.Reset(r.patience)
	size, err := r.source.Read(p)
	r.bar.Add(int64(size))
	return size, err
}

// storeDebugFile lets only a whole file with the right id appear at path, as ranks share the cache.
func storeDebugFile(path, id string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), "debuginfo.*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(partial.Name()) }()
	_, err = io.Copy(partial, content)
	if err = errors.Join(err, partial.Close()); err != nil {
		return err
	}
	debug := openWithBuildID(partial.Name(), id)
	if debug == nil {
		return errors.New("the download has another build id")
	}
	debug.close()
	return os.Rename(partial.Name(), path)
}

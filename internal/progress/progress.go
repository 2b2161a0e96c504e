// Package progress shows how far long work has come, on a terminal or a page.
package progress

import (
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	// patience keeps short work from flashing a bar.
	patience = 500 * time.Millisecond
	redraw   = 100 * time.Millisecond
)

// Bar counts finished work. A nil Bar does nothing.
type Bar struct {
	finished atomic.Int64
	stop     func()
	drawing  sync.WaitGroup
}

// New starts a bar that is full at total. It returns nil unless out is a terminal or a Board.
func New(out io.Writer, label string, total int64) *Bar {
	if board, ok := out.(*Board); ok && total > 0 {
		return board.add(label, total)
	}
	if total <= 0 || !isTerminal(out) {
		return nil
	}
	return start(out, label, total, patience)
}

func isTerminal(out io.Writer) bool {
	file, ok := out.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// Say writes a line, in the place of any bar that is being drawn.
func Say(out io.Writer, line string) {
	const clearLine = "\r\x1b[K"
	if isTerminal(out) {
		line = clearLine + line
	}
	_, _ = io.WriteString(out, line+"\n")
}

// newest is the bar that has the terminal's last line. One that it interrupted waits until it is done.
var newest atomic.Pointer[Bar]

func start(out io.Writer, label string, total int64, delay time.Duration) *Bar {
	stopped := make(chan struct{})
	b := &Bar{stop: sync.OnceFunc(func() { close(stopped) })}
	b.drawing.Go(func() {
		select {
		case <-time.After(delay):
			b.draw(out, label, total, stopped)
		case <-stopped:
		}
	})
	return b
}

func (b *Bar) draw(out io.Writer, label string, total int64, stopped <-chan struct{}) {
	drawn := progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(label), progressbar.OptionSetWidth(30),
		progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
		progressbar.OptionSetRenderBlankState(true))
	newest.Store(b)
	defer newest.CompareAndSwap(b, nil)
	for {
		if newest.CompareAndSwap(nil, b); newest.Load() == b {
			// A full bar would end itself, and stay on the screen.
			_ = drawn.Set64(min(b.finished.Load(), total-1))
		}
		select {
		case <-time.After(redraw):
		case <-stopped:
			_ = drawn.Clear()
			return
		}
	}
}

// Add counts n more units as finished. It is safe for concurrent use.
func (b *Bar) Add(n int64) {
	if b != nil {
		b.finished.Add(n)
	}
}

// Done clears the bar. Nothing is drawn once it returns.
func (b *Bar) Done() {
	if b != nil {
		b.stop()
		b.drawing.Wait()
	}
}

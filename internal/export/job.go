package export

import (
	"cmp"
	"context"
	"io"
	"sync"

	"holdup/internal/analysis/bystack"
	"holdup/internal/analysis/capacity"
	"holdup/internal/events"
	"holdup/internal/index"
	"holdup/internal/output"
	"holdup/internal/progress"
)

// Job is an export in progress. Its methods are safe for concurrent use.
type Job struct {
	Index *index.Index
	// Selection has its Threads listed, and its time cut to the run.
	events.Selection
	// Out is the output, unless that is a directory. It is not buffered, so write large pieces. Each Write is whole,
	// even if several goroutines write.
	Out io.Writer
	// Stem is the output's file name without its extension.
	Stem string
	// Only is the one of the format's Parts to write, or empty for all.
	Only string
	// Bar is full at twice the trace's size, which is what one Play counts.
	Bar *progress.Bar

	format  string
	draft   *output.Draft
	mutex   sync.Mutex
	players []*events.Player
	// omitted has the nouns of Omit, and ownWarnings the sentences of Warn.
	omitted, ownWarnings []string
}

func (j *Job) run(ctx context.Context, request *Request) (err error) {
	if j.Index, err = index.Open(ctx, request.Dir, index.Options{SegmentsOnly: true, Progress: request.Stderr}); err != nil {
		return err
	}
	if request.Select != nil {
		j.Selection, err = request.Select(j.Index)
	}
	if err == nil {
		j.Selection = j.Resolve(j.Index.Trace)
		j.Bar = progress.New(request.Stderr, "exporting", 2*j.Index.Size())
		err = request.Format.Write(j)
		j.Bar.Done()
	}
	for _, player := range j.players {
		err = cmp.Or(player.Close(), err)
	}
	return cmp.Or(j.Index.Close(), err, ctx.Err())
}

// Play spools the selected events that the options ask for. The job supplies their Selection and Bar, and closes the player.
func (j *Job) Play(options events.Options) (*events.Player, error) {
	options.Selection = j.Selection
	options.Bar = j.Bar
	player, err := events.Open(j.Index, options)
	if err != nil {
		return nil, err
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.players = append(j.players, player)
	return player, nil
}

// Create makes a file in the output directory, or else a companion, such as Stem+".pcf" or Stem+"/0.evt". Like Out, it is
// not buffered. The job closes it if the format has not, and fails if any write to it did.
func (j *Job) Create(name string) (io.WriteCloser, error) { return j.draft.Create(name) }

// WriteFile is Create for a file whose content is at hand.
func (j *Job) WriteFile(name string, content []byte) error {
	out, err := j.Create(name)
	if err != nil {
		return err
	}
	_, err = out.Write(content)
	return cmp.Or(err, out.Close())
}

// ByStack sums the selection's blame, waiting and CPU time for each stack.
func (j *Job) ByStack() []bystack.Sum {
	return bystack.Analyze(j.Index, capacity.Analyze(j.Index, 0), j.Within, j.Threads, j.Bar.Part(2*j.Index.Size(), int64(j.Within.End)))
}

// lockedWriter lets several goroutines write to one stream without mixing their writes.
type lockedWriter struct {
	mutex sync.Mutex
	out   io.Writer
}

func (w *lockedWriter) Write(data []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.out.Write(data)
}

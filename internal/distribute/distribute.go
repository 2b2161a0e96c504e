// Package distribute shares the work of one report among the ranks of a job, with no MPI library.
//
// Ranks communicate only through the trace's directory. First each packs the raw streams of its share. Then all run the
// same stages, from reading the streams to blame, and compute only those batches of each stage that they can claim. Rank 0
// does the rest of the report. It takes on whatever no living rank has claimed, so it needs no other rank to finish.
package distribute

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"holdup/internal/assemble"
	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/record/launcher"
	"holdup/internal/report"
	"holdup/internal/report/build"
)

// The ranks meet in a directory inside the trace's, which rank 0 makes and removes. It has these two files, and the batches.
const (
	// leaderName is rank 0's claim on the whole.
	leaderName = "leader"
	// planName holds the fingerprint of the question, and then a word that is new for each report.
	planName = "plan"
)

func workDir(dir, job string) string { return filepath.Join(dir, ".partial-"+job+".report") }

// Lead is rank 0's part. It returns the report on the trace in dir.
func Lead(ctx context.Context, dir string, rank launcher.Rank, options build.Options) (*report.Report, error) {
	work := workDir(dir, rank.Job)
	release, err := openWorkDir(work)
	defer release()
	// A launcher kills its ranks about a second after it asks them to end, which may be before a large task has stopped.
	defer context.AfterFunc(ctx, release)()
	packed := make(chan struct{})
	go func() {
		defer close(packed)
		packStreams(dir, rank)
	}()
	select {
	case <-packed:
	case <-ctx.Done():
		return nil, ctx.Err() // A stream stays raw until its packed form is whole.
	}
	if err != nil || rank.Size == 1 { // The directory is read-only, or nobody is there to help.
		return build.FromDir(ctx, dir, options)
	}
	run, err := assemble.Open(dir)
	if err != nil {
		return nil, err
	}
	question, word := fingerprint(run, options), rand.Text()
	// A stream that is still raw may grow, or have names on this node only.
	if slices.ContainsFunc(run.Trace.Streams, isRaw) || writePlan(work, question+word) != nil {
		release()
		return build.FromDir(ctx, dir, options)
	}
	e := newExchange(filepath.Join(work, word), rank)
	defer e.close()
	ix, err := index.Build(ctx, run, index.Options{Store: e.store, Exchange: e, Sparse: options.Sparse, Progress: options.Progress})
	if err != nil {
		return nil, err
	}
	options.Exchange = e
	r, err := build.FromIndex(ix, options)
	if err = cmp.Or(ix.Close(), err); errors.Is(err, build.ErrTooSparse) {
		release()
		options.Exchange = nil
		return build.FromDir(ctx, dir, options)
	}
	return r, err
}

func writePlan(work, plan string) error {
	return format.WriteWhole(filepath.Join(work, planName), func(out io.Writer) error {
		_, err := io.WriteString(out, plan)
		return err
	})
}

// openWorkDir makes the directory anew and claims it. Release removes it, and may be called again, even after an error.
func openWorkDir(work string) (release func(), err error) {
	const abandoned = 24 * time.Hour
	dir := filepath.Dir(work)
	earlier, _ := fs.Glob(os.DirFS(dir), workDir("", "*")) // the pattern is sound
	for _, name := range earlier {
		other := filepath.Join(dir, name)
		if info, err := os.Lstat(other); other == work || err == nil && time.Since(info.ModTime()) > abandoned {
			_ = os.RemoveAll(other)
		}
	}
	if err := os.Mkdir(work, 0o700); err != nil {
		return func() {}, err
	}
	resign, err := claim(filepath.Join(work, leaderName))
	return sync.OnceFunc(func() {
		if err == nil {
			resign()
		}
		// Once it has another name, no rank that is still working can add to it.
		gone := workDir(dir, rand.Text())
		if os.Rename(work, gone) == nil {
			_ = os.RemoveAll(gone)
		}
	}), err
}

// Assist is the part of any other rank. It says nothing of its failures, since rank 0 then does its share.
func Assist(ctx context.Context, dir string, rank launcher.Rank, options build.Options) {
	packStreams(dir, rank)
	if _, takesPart := numberOf(rank); !takesPart {
		return
	}
	work := workDir(dir, rank.Job)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if !awaitLeader(ctx, work) {
		return
	}
	go func() {
		defer stop()
		for leader := (&pulse{}); leader.isClaimed(filepath.Join(work, leaderName)) && sleep(ctx); {
			continue
		}
	}()
	plan, err := os.ReadFile(filepath.Join(work, planName))
	for err != nil && sleep(ctx) {
		plan, err = os.ReadFile(filepath.Join(work, planName))
	}
	run, err := assemble.Open(dir)
	if err != nil {
		return
	}
	word, same := strings.CutPrefix(string(plan), fingerprint(run, options))
	if !same {
		return
	}
	e := newExchange(filepath.Join(work, word), rank)
	defer e.close()
	if ix, err := index.Build(ctx, run, index.Options{Store: e.store, Exchange: e, Sparse: options.Sparse}); err == nil {
		options.Exchange = e
		build.Assist(ix, options)
		_ = ix.Close()
	}
}

// awaitLeader reports whether rank 0 is at work. It may start a little later than this rank, or be done already.
func awaitLeader(ctx context.Context, work string) bool {
	for start := time.Now(); time.Since(start) < patience/5; {
		if info, err := os.Lstat(work); err == nil {
			if _, err := os.Lstat(filepath.Join(work, leaderName)); err == nil {
				return info.IsDir() && format.IsOwn(info)
			}
		}
		if !sleep(ctx) {
			break
		}
	}
	return false
}

// sleep waits until the next poll, and reports whether the context is still alive.
func sleep(ctx context.Context) bool {
	select {
	case <-time.After(poll):
		return true
	case <-ctx.Done():
		return false
	}
}

// fingerprint is the same for ranks whose stages have the same results: those that run one holdup, see the same streams,
// and were asked the same question.
func fingerprint(run *assemble.Builder, options build.Options) string {
	hash := sha256.New()
	info, _ := debug.ReadBuildInfo()
	_, _ = fmt.Fprintln(hash, info, options.From, options.To, options.Cores, options.Exact, options.Slowest, options.Allowance, run.Trace.StreamSizes)
	for _, stream := range run.Trace.Streams {
		_, _ = fmt.Fprintln(hash, filepath.Base(stream))
	}
	return fmt.Sprintf("%x ", hash.Sum(nil))
}

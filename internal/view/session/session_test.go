package session

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"holdup/internal/cache"
	"holdup/internal/format"
	"holdup/internal/index"
	"holdup/internal/tracetest"
)

func trace(t *testing.T) string {
	run, main := tracetest.New(2)
	main.Work("main>solve", 200).Exit()
	return run.Write(t, t.TempDir())
}

func open(t *testing.T, dir string, cores float64) *Session {
	s, err := Open(dir, cores)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func nothing(*index.Index) error { return nil }

func TestALongQuestionBlocksNoOtherAndEndsWithItsRequest(t *testing.T) {
	s := open(t, trace(t), 0)
	for range mostAnalyses + 1 { // each must give its turn back
		ctx, leave := context.WithCancel(t.Context())
		started, ended, result := make(chan struct{}), make(chan struct{}), make(chan error)
		go func() {
			result <- s.Analyze(ctx, func(ix *index.Index) error {
				defer close(ended)
				close(started)
				<-ix.Context().Done()
				return nil
			})
		}()
		<-started
		if err := errors.Join(s.Ask(t.Context(), nothing), s.Analyze(t.Context(), nothing)); err != nil {
			t.Error(err)
		}
		if leave(); !errors.Is(<-result, context.Canceled) {
			t.Error("it was not cancelled")
		}
		<-ended
	}
}

func TestAFaultIsAnError(t *testing.T) {
	s := open(t, trace(t), 0)
	if err := s.Analyze(t.Context(), func(*index.Index) error { panic("oops") }); err == nil || !strings.Contains(err.Error(), "oops") {
		t.Errorf("got %v", err)
	}
}

// computes reports whether a new session had to work an answer out.
func computes(t *testing.T, dir string, cores float64) (computed bool) {
	s := open(t, dir, cores)
	defer s.Close()
	for range 2 {
		answer, err := s.Answer(t.Context(), "answer", func(ctx context.Context) (any, error) {
			if computed {
				t.Error("it was computed twice")
			}
			computed = true
			return cores, s.WithIndex(ctx, nothing)
		})
		if err != nil || len(answer) != 2 || answer[0] != '0'+byte(cores) {
			t.Errorf("got %q (%v)", answer, err)
		}
	}
	return computed
}

func TestOnlyALargeTraceKeepsItsAnswers(t *testing.T) {
	dir := trace(t)
	if first, second := computes(t, dir, 0), computes(t, dir, 0); !first || !second {
		t.Error("a small trace kept its answer")
	}
	if _, err := os.Stat(filepath.Join(dir, format.CacheName)); err == nil {
		t.Error("a small trace has a cache")
	}
	tracetest.Pad(t, dir, cache.Large)
	if first, second, other := computes(t, dir, 0), computes(t, dir, 0), computes(t, dir, 3); !first || second || !other {
		t.Errorf("computed at first: %v, again: %v, and for other cores: %v", first, second, other)
	}
}

func TestAFullDiskCostsOnlyTime(t *testing.T) {
	s, tries := open(t, trace(t), 0), 0
	content, err := s.File(t.Context(), "tiles", func(_ context.Context, file *os.File) error {
		if tries++; tries == 1 {
			return &os.PathError{Err: syscall.ENOSPC}
		}
		_, err := file.WriteAt([]byte("x"), 9)
		return err
	})
	if err != nil || content.Size() != 10 {
		t.Errorf("got %v (%v)", content, err)
	}
}

func TestBadParametersAreRefusedByName(t *testing.T) {
	handler := JSON(func(r *http.Request) (any, error) {
		q := QueryOf(r)
		return []any{q.Int("n", 7, 0, 9), q.Range().Begin}, q.Err
	})
	for query, want := range map[string]string{
		"": "[7,0]", "n=9&from=1.5": "[9,1500000000]", "n=10": "n must be", "n=": "n must be", "from=NaN": "from must be",
		"from=-1": "from must be", "to=1e99": "to must be", "from=2&to=2": "later than from",
	} {
		response := httptest.NewRecorder()
		handler(response, httptest.NewRequest(http.MethodGet, "/?"+query, nil))
		if body := response.Body.String(); !strings.Contains(body, want) || (response.Code == http.StatusBadRequest) == (want[0] == '[') {
			t.Errorf("%q gives %d %s", query, response.Code, body)
		}
	}
}

package symbol

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// A fakeDebuginfod is several servers, each under a path that says how it answers.
type fakeDebuginfod struct {
	program
	url, id, cache string
	requests       atomic.Int32
}

func newFakeDebuginfod(t *testing.T) *fakeDebuginfod {
	p, debug := buildStripped(t, "-O2 -Wl,--build-id")
	f := &fakeDebuginfod{program: p, id: p.buildID(), cache: t.TempDir()}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.requests.Add(1)
		switch strings.TrimSuffix(r.URL.Path, "/buildid/"+f.id+"/debuginfo") {
		case "/good":
			_, _ = w.Write(debug)
		case "/wrong":
			_, _ = w.Write(must(os.ReadFile("/bin/sh")))
		case "/stalled":
			_, _ = w.Write(debug[:len(debug)-1])
			<-r.Context().Done()
		case "/silent":
			<-r.Context().Done()
		case "/broken":
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	f.url = server.URL
	t.Setenv("DEBUGINFOD_CACHE_PATH", f.cache)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	return f
}

// resolver takes DEBUGINFOD_URLS with each server as a path.
func (f *fakeDebuginfod) resolver(t *testing.T, servers string) *Resolver {
	t.Setenv("DEBUGINFOD_URLS", strings.ReplaceAll(" "+servers, " /", " "+f.url+"/"))
	resolver := NewResolver()
	resolver.search.servers.notices = io.Discard
	return resolver
}

// expectLookup checks whether a resolver gets the names, and how many requests that takes.
func (f *fakeDebuginfod) expectLookup(t *testing.T, resolver *Resolver, named bool, requests int32) {
	t.Helper()
	expect(t, named, !Unnamed(f.stacks(must(resolver.Open(f.path, f.id)))[0]))
	expect(t, requests, f.requests.Swap(0))
}

func (f *fakeDebuginfod) cached() []string { return must(filepath.Glob(f.cache + "/*/*")) }

func TestDebuginfodCachesOnlyTheRightFile(t *testing.T) {
	f := newFakeDebuginfod(t)
	t.Setenv("DEBUGINFOD_TIMEOUT", "30")
	impatient := f.resolver(t, "/wrong /broken /absent /stalled")
	expect(t, 30*time.Second, impatient.search.servers.patience)
	impatient.search.servers.patience = 500 * time.Millisecond
	f.expectLookup(t, impatient, false, 4)
	expect(t, nil, f.cached())

	f.expectLookup(t, f.resolver(t, "/absent /wrong /good/"), true, 3)
	expect(t, callsStacks, f.stacks(must(NewResolver().Open(f.path+".gone", f.id))))
	expect(t, 0, f.requests.Load())
	expect(t, []string{filepath.Join(f.cache, f.id, "debuginfo")}, f.cached())
}

func TestDebuginfodRemembersAMiss(t *testing.T) {
	f := newFakeDebuginfod(t)
	f.expectLookup(t, f.resolver(t, "/absent /also-absent"), false, 2)
	f.expectLookup(t, f.resolver(t, "/absent /also-absent"), false, 0)
	check(t, os.Chtimes(f.cached()[0], time.Time{}, time.Now().Add(-defaultMissLifetime)))
	f.expectLookup(t, f.resolver(t, "/absent"), false, 1)
	f.expectLookup(t, f.resolver(t, "/absent"), false, 0)
	write(t, filepath.Join(f.cache, "cache_miss_s"), []byte("0\n"))
	f.expectLookup(t, f.resolver(t, "/good"), true, 1)
}

func TestDebuginfodRemembersASilentServer(t *testing.T) {
	f := newFakeDebuginfod(t)
	impatient := f.resolver(t, "/silent")
	impatient.search.servers.patience = 500 * time.Millisecond
	f.expectLookup(t, impatient, false, 1)
	f.expectLookup(t, f.resolver(t, "/silent /good"), true, 1)
}

func TestDebuginfodSharesNothingThatNeedsASignature(t *testing.T) {
	f := newFakeDebuginfod(t)
	f.expectLookup(t, f.resolver(t, "ima:enforcing /good ima:ignore"), true, 1)
	f.expectLookup(t, f.resolver(t, "ima:enforcing /good ima:ignore"), true, 0)
	expect(t, nil, must(filepath.Glob(f.cache+"/*")))

	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	f.expectLookup(t, f.resolver(t, "ima:enforcing /wrong ima:ignore /good"), true, 1)
	expect(t, 1, len(f.cached()))
}

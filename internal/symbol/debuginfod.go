package symbol

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cespare/xxhash/v2"
)

// These are elfutils' defaults, for DEBUGINFOD_TIMEOUT and for the file cache_miss_s in its cache.
const (
	defaultPatience     = 90 * time.Second
	defaultMissLifetime = 10 * time.Minute
)

// A debuginfod gets debug files from the servers in DEBUGINFOD_URLS.
type debuginfod struct {
	// sources has the cache that elfutils and gdb share, and then holdup's own.
	sources  []*debugSource
	patience time.Duration // how long a server may stay silent
	downloads
}

// A debugSource is some servers, and the cache for what they send.
type debugSource struct {
	cache   string
	servers []*debugServer
}

type debugServer struct {
	url string
	// down says that it did not answer, so that it costs one timeout.
	down atomic.Bool
}

// debuginfodFromEnv returns nil unless the user has named servers.
func debuginfodFromEnv() *debuginfod {
	words := strings.Fields(os.Getenv("DEBUGINFOD_URLS"))
	if len(words) == 0 {
		return nil
	}
	// Between ima:enforcing and ima:ignore come servers whose files other tools accept only with a valid signature.
	// holdup checks none, and those tools trust whatever is in the shared cache.
	shared, own := &debugSource{cache: sharedCache()}, &debugSource{}
	if dir, err := ownCache("debuginfod"); err == nil {
		own.cache = dir
	}
	current := shared
	for _, word := range words {
		switch {
		case word == "ima:ignore":
			current = shared
		case strings.HasPrefix(word, "ima:"):
			current = own
		default:
			current.servers = append(current.servers, &debugServer{url: strings.TrimRight(word, "/")})
		}
	}
	d := &debuginfod{patience: defaultPatience, downloads: downloads{notices: os.Stderr}}
	d.sources = slices.DeleteFunc([]*debugSource{shared, own}, func(s *debugSource) bool { return s.cache == "" })
	if seconds, err := strconv.ParseInt(os.Getenv("DEBUGINFOD_TIMEOUT"), 10, 32); err == nil && seconds > 0 {
		d.patience = time.Duration(seconds) * time.Second
	}
	return d
}

func sharedCache() string {
	if dir := os.Getenv("DEBUGINFOD_CACHE_PATH"); dir != "" {
		return dir
	}
	if home, err := os.UserHomeDir(); err == nil {
		legacy := filepath.Join(home, ".debuginfod_client_cache")
		if _, err := os.Stat(legacy); err == nil {
			return legacy
		}
	}
	if dir, err := os.UserCacheDir(); err == nil {
		return filepath.Join(dir, "debuginfod_client")
	}
	return ""
}

// find returns the debug file with a build id, or nil. A nil debuginfod finds nothing. name is for messages.
func (d *debuginfod) find(id, name string) *image {
	if d == nil || !validBuildID.MatchString(id) {
		return nil
	}
	for _, source := range d.sources {
		if debug := openWithBuildID(source.path(id), id); debug != nil {
			return debug
		}
	}
	for _, source := range d.sources {
		if d.fetch(source, id, name) {
			return openWithBuildID(source.path(id), id)
		}
	}
	return nil
}

func (s *debugSource) path(id string) string { return filepath.Join(s.cache, id, "debuginfo") }

// fetch reports whether one of the source's servers has put the file in its cache.
func (d *debuginfod) fetch(source *debugSource, id, name string) bool {
	path := source.path(id)
	if len(source.servers) == 0 || source.isRecentMiss(path) {
		return false
	}
	allLackIt := true
	for _, server := range source.servers {
		silence := silenceMark(server.url)
		if server.down.Load() || source.isRecentMiss(silence) {
			allLackIt = false
			continue
		}
		store := func(content io.Reader) error { return storeDebugFile(path, id, content) }
		result := d.get(server.url+"/buildid/"+id+"/debuginfo", name, d.patience, store)
		switch result {
		case fetched:
			return true
		case timedOut:
			markMiss(silence)
			server.down.Store(true)
		case unreachable:
			server.down.Store(true)
		}
		allLackIt = allLackIt && result == notFound
	}
	if allLackIt {
		markMiss(path)
	}
	return false
}

// silenceMark is the path of the miss that says that a server timed out, as all do behind some firewalls.
func silenceMark(url string) string {
	if dir, err := ownCache("debuginfod"); err == nil {
		return filepath.Join(dir, fmt.Sprintf("silent-%x", xxhash.Sum64String(url)))
	}
	return ""
}

// markMiss leaves an empty file, which is how elfutils remembers that no server has a file. It never empties a real one.
func markMiss(path string) {
	if path != "" && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
			_ = file.Close()
		}
	}
}

// isRecentMiss removes a miss that has expired.
func (s *debugSource) isRecentMiss(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.Size() > 0 {
		return false
	}
	lifetime := defaultMissLifetime
	setting, _ := os.ReadFile(filepath.Join(s.cache, "cache_miss_s"))
	if seconds, err := strconv.ParseInt(strings.TrimSpace(string(setting)), 10, 32); err == nil {
		lifetime = time.Duration(seconds) * time.Second
	}
	if time.Since(info.ModTime()) < lifetime {
		return true
	}
	_ = os.Remove(path)
	return false
}

package symbol

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
)

// defaultPatience is elfutils' default for DEBUGINFOD_TIMEOUT.
const defaultPatience = 90 * time.Second

// A debuginfod downloads debug files into the cache that elfutils and gdb share.
type debuginfod struct {
	urls     []string
	cache    string
	patience time.Duration // how long a server may stay silent
	down     sync.Map      // URLs that did not answer, so that each costs one timeout a run
}

// debuginfodFromEnv returns nil unless the user has named servers.
func debuginfodFromEnv() *debuginfod {
	d := &debuginfod{urls: strings.Fields(os.Getenv("DEBUGINFOD_URLS")), patience: defaultPatience}
	if len(d.urls) == 0 {
		return nil
	}
	if d.cache = debuginfodCache(); d.cache == "" {
		return nil
	}
	if seconds, err := strconv.ParseInt(os.Getenv("DEBUGINFOD_TIMEOUT"), 10, 32); err == nil && seconds > 0 {
		d.patience = time.Duration(seconds) * time.Second
	}
	return d
}

func debuginfodCache() string {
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

// find returns the debug file with a build id, or nil. A nil debuginfod finds nothing.
func (d *debuginfod) find(id string) *image {
	if d == nil || !validBuildID.MatchString(id) {
		return nil
	}
	path := filepath.Join(d.cache, id, "debuginfo")
	if debug := openWithBuildID(path, id); debug != nil {
		return debug
	}
	for _, server := range d.urls {
		if _, down := d.down.Load(server); !down && d.download(server, id, path) == nil {
			return openWithBuildID(path, id)
		}
	}
	return nil
}

func (d *debuginfod) download(server, id, path string) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	watchdog := time.AfterFunc(d.patience, func() {
		d.down.Store(server, true)
		cancel()
	})
	defer watchdog.Stop()

	url := strings.TrimRight(server, "/") + "/buildid/" + id + "/debuginfo"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		d.down.Store(server, true)
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return storeDebugFile(path, id, watchedReader{response.Body, watchdog, d.patience})
}

// A watchedReader puts off a timer at each read, so that a large download may outlast it.
type watchedReader struct {
	source   io.Reader
	watchdog *time.Timer
	patience time.Duration
}

func (r watchedReader) Read(p []byte) (int, error) {
	r.watchdog.Reset(r.patience)
	return r.source.Read(p)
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

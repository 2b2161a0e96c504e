// Package symbol turns addresses in ELF files into the names of functions and variables.
//
// It runs at the end of every recording, so all of it is lazy: opening a file reads its headers,
// and each table, debug file and compile unit is read when an address first needs it. Files may be
// corrupt. Whatever cannot be read counts as absent, and the next best source gives the name:
// DWARF, then the symbol table, then the unwind table, then the bare address.
package symbol

import (
	"fmt"
	"path/filepath"
	"sync"
)

// Resolver opens and caches ELF files. It is safe for concurrent use.
type Resolver struct {
	search debugSearch

	mu    sync.Mutex
	files map[fileKey]func() (*File, error)
}

type fileKey struct{ path, buildID string }

// NewResolver returns an empty Resolver. It uses the network only if DEBUGINFOD_URLS is set.
func NewResolver() *Resolver {
	return &Resolver{
		search: debugSearch{root: "/usr/lib/debug", servers: debuginfodFromEnv()},
		files:  map[fileKey]func() (*File, error){},
	}
}

// Open returns the module that a run loaded from path. buildID is lower-case hex, or empty if it is
// unknown. If the file is missing or has another build id, a separate debug file with that id
// stands in for it. Without one, the error says what happened to the file.
func (r *Resolver) Open(path, buildID string) (*File, error) {
	key := fileKey{path, buildID}
	r.mu.Lock()
	open, ok := r.files[key]
	if !ok {
		open = sync.OnceValues(func() (*File, error) { return r.open(path, buildID) })
		r.files[key] = open
	}
	r.mu.Unlock()
	return open()
}

func (r *Resolver) open(path, buildID string) (*File, error) {
	binary, err := openImage(path)
	if err == nil && buildID != "" && binary.buildID != buildID {
		binary.close()
		err = fmt.Errorf("%s was rebuilt since the run: its build id is no longer %s", path, buildID)
	}
	if err != nil {
		if binary = r.search.byBuildID(buildID); binary == nil {
			return nil, err
		}
	}
	return newFile(filepath.Base(path), binary, r.search), nil
}

// Package symbol turns addresses in ELF files into the names of functions and variables, and gives a
// stream the events that hold those names.
//
// It runs at the end of every recording, so all of it is lazy: opening a file reads its headers,
// and each table, debug file and compile unit is read when an address first needs it. Files may be
// corrupt. Whatever cannot be read counts as absent, and the next best source gives the name:
// DWARF, then the symbol table, then the unwind table, then the bare address.
package symbol

import (
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"holdup/internal/format"
)

// Resolver opens and caches ELF files. It is safe for concurrent use.
type Resolver struct {
	// Held, if set, returns files that were opened while the program had them loaded. One stands in
	// for a module whose path no longer leads to it. They stay the caller's to close.
	Held func() []*os.File

	search debugSearch

	mu     sync.Mutex
	files  map[fileKey]func() (*File, error)
	opened []*File
	// scopes has a function for each Python source file that gives its scopesByLine.
	scopes sync.Map
}

// A fileKey names one build of a file.
type fileKey struct {
	path    string
	buildID string // in lower-case hex
	// lackedID says that the run saw no build id. Then size and modified tell builds apart, unless they are 0.
	lackedID       bool
	size, modified uint64
}

func keyOf(module *format.Module) fileKey {
	return fileKey{module.Path, hex.EncodeToString([]byte(module.BuildID)), module.BuildID == "", module.Size, module.Modified}
}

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
	return r.openOnce(fileKey{path: path, buildID: buildID})
}

// Opened returns the files that have been opened so far.
func (r *Resolver) Opened() []*File {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.opened)
}

func (r *Resolver) openOnce(key fileKey) (*File, error) {
	r.mu.Lock()
	open, ok := r.files[key]
	if !ok {
		open = sync.OnceValues(func() (*File, error) { return r.open(key) })
		r.files[key] = open
	}
	r.mu.Unlock()
	return open()
}

func (r *Resolver) open(key fileKey) (*File, error) {
	binary, err := openImage(key.path)
	if err == nil {
		if err = key.check(binary); err != nil {
			binary.close()
		}
	}
	if err != nil {
		if binary = r.heldImage(key); binary == nil {
			binary = r.search.byBuildID(key.buildID, filepath.Base(key.path))
		}
		if binary == nil {
			return nil, err
		}
	}
	file := newFile(filepath.Base(key.path), binary, r.search)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.opened = append(r.opened, file)
	return file, nil
}

// check says why a file is not the key's build, or returns nil.
func (k fileKey) check(im *image) error {
	var change string
	switch {
	case k.buildID != "" && im.buildID != k.buildID:
		change = "its build id is no longer " + k.buildID
	case k.lackedID && im.loadedBuildID() != "":
		change = "it had no build id then"
	case k.size != 0 && !k.hasVersionOf(im.file):
		change = "its size or modification time has changed"
	default:
		return nil
	}
	return fmt.Errorf("%s was rebuilt since the run: %s", k.path, change)
}

func (k fileKey) hasVersionOf(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && uint64(info.Size()) == k.size && uint64(info.ModTime().UnixNano()) == k.modified
}

// heldImage returns nil if no held file is the key's build.
func (r *Resolver) heldImage(key fileKey) *image {
	if r.Held == nil || key.buildID == "" && key.size == 0 {
		return nil
	}
	for _, file := range r.Held() {
		if im, err := readImage(file); err == nil && key.check(im) == nil {
			return im
		}
	}
	return nil
}

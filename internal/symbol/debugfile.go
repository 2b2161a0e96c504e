package symbol

import (
	"encoding/hex"
	"hash/crc32"
	"io"
	"math"
	"path/filepath"
	"regexp"
	"slices"
)

// A debugSearch finds separate debug files where gdb does. Its methods return nil if there is none.
type debugSearch struct {
	root    string
	servers *debuginfod
}

// Build ids come from traces and end up in paths and URLs.
var validBuildID = regexp.MustCompile(`^[0-9a-f]{4,}$`)

// forBinary tries the local files before the network.
func (s debugSearch) forBinary(binary *image) *image {
	if debug := s.installed(binary.buildID); debug != nil {
		return debug
	}
	if debug := s.linked(binary); debug != nil {
		return debug
	}
	return s.servers.find(binary.buildID, filepath.Base(binary.file.Name()))
}

// byBuildID takes the name of the module, for messages.
func (s debugSearch) byBuildID(id, name string) *image {
	if debug := s.installed(id); debug != nil {
		return debug
	}
	return s.servers.find(id, name)
}

func (s debugSearch) installed(id string) *image {
	if !validBuildID.MatchString(id) {
		return nil
	}
	return openWithBuildID(filepath.Join(s.root, ".build-id", id[:2], id[2:]+".debug"), id)
}

// linked follows .gnu_debuglink.
func (s debugSearch) linked(binary *image) *image {
	link := cursor{data: binary.sectionData(".gnu_debuglink"), order: binary.ByteOrder}
	name := link.cString()
	link.align(4)
	checksum := uint32(link.fixed(4))
	path, err := realPath(binary.file.Name())
	if link.failed || err != nil {
		return nil
	}
	matches := func(debug *image) bool {
		if binary.buildID != "" && debug.buildID != "" {
			return binary.buildID == debug.buildID
		}
		return debug.hasChecksum(checksum)
	}
	home := filepath.Dir(path)
	for _, dir := range []string{home, filepath.Join(home, ".debug"), filepath.Join(s.root, home)} {
		// The link may have the binary's own name, and the binary has the right build id.
		if candidate := filepath.Join(dir, name); candidate != path {
			if debug := openIf(candidate, matches); debug != nil {
				return debug
			}
		}
	}
	return nil
}

// supplementOf finds the file into which dwz moved what a debug file shares with others.
func (s debugSearch) supplementOf(debug *image) *image {
	name, id := debug.supplementLink()
	matches := func(shared *image) bool {
		_, checksum := shared.supplementLink()
		return id != "" && (shared.buildID == id || shared.buildID == "" && checksum == id)
	}
	// An installed debug file is mostly reached by a symbolic link, and the name is relative to where it really is.
	for _, path := range slices.Backward(debug.paths()) {
		if shared := openIf(resolvePath(filepath.Dir(path), name), matches); shared != nil {
			return shared
		}
	}
	return s.byBuildID(id, filepath.Base(name))
}

// supplementLink reads GNU's link to a supplementary file, or else DWARF 5's, which that file itself has too.
func (im *image) supplementLink() (name, id string) {
	if link := (cursor{data: im.sectionData(".gnu_debugaltlink")}); link.more() {
		name = link.cString()
		return name, hex.EncodeToString(link.rest())
	}
	link := cursor{data: im.sectionData(".debug_sup")}
	link.take(3) // its version, and whether this is the supplementary file
	name = link.cString()
	return name, hex.EncodeToString(link.take(link.leb128()))
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func (im *image) hasChecksum(want uint32) bool {
	sum := crc32.NewIEEE()
	_, err := io.Copy(sum, io.NewSectionReader(im.file, 0, math.MaxInt64))
	return err == nil && sum.Sum32() == want
}

func openWithBuildID(path, id string) *image {
	return openIf(path, func(im *image) bool { return im.buildID == id })
}

func openIf(path string, accept func(*image) bool) *image {
	im, err := openImage(path)
	if err != nil {
		return nil
	}
	if !accept(im) {
		im.close()
		return nil
	}
	return im
}

package symbol

import (
	"debug/elf"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"
)

// An image is an open ELF file: a program, a library or a separate debug file. It keeps its
// descriptor, so that late reads see the same file even if a rebuild has replaced the path.
type image struct {
	*elf.File
	file    *os.File
	buildID string
}

func openImage(path string) (*image, error) {
	file, err := openRegular(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is missing: %w", path, fs.ErrNotExist)
	}
	if err != nil {
		return nil, err
	}
	im, err := readImage(file)
	if err != nil {
		_ = file.Close()
	}
	return im, err
}

func readImage(file *os.File) (*image, error) {
	im, err := &image{file: file}, errors.New("corrupt headers")
	ignorePanic(func() { im.File, err = elf.NewFile(file) })
	if err != nil {
		return nil, fmt.Errorf("%s is not a valid ELF file: %w", file.Name(), err)
	}
	im.buildID = im.readBuildID()
	return im, nil
}

// openRegular checks before opening, because opening a device can have effects, and again
// afterwards, because the path may have changed in between.
func openRegular(path string) (*os.File, error) {
	notRegular := fmt.Errorf("%s is not a regular file", path)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, notRegular
	} else if err == nil && info.Size() == 0 { // as are the files in /proc, some of which change when they are read
		return nil, fmt.Errorf("%s is not a valid ELF file: it is empty", path)
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		_ = file.Close()
		return nil, notRegular
	}
	return file, nil
}

// ignorePanic abandons read if it panics, as debug/elf and the readers here may on corrupt input.
func ignorePanic(read func()) {
	defer func() { _ = recover() }()
	read()
}

// paths returns the path by which the file was opened, and its real path if that differs.
func (im *image) paths() []string {
	paths := []string{im.file.Name()}
	if resolved, err := realPath(paths[0]); err == nil && resolved != paths[0] {
		paths = append(paths, resolved)
	}
	return paths
}

func (im *image) close() { _ = im.file.Close() }

// sectionData returns a section's uncompressed bytes, or nil.
func (im *image) sectionData(name string) (data []byte) {
	if section := im.Section(name); section != nil {
		ignorePanic(func() { data, _ = section.Data() })
	}
	return data
}

func (im *image) hasDWARF() bool {
	return im.Section(".debug_info") != nil || im.Section(".zdebug_info") != nil
}

// isCode tells real addresses from those that linkers leave in the DWARF of discarded functions.
func (im *image) isCode(address uint64) bool {
	return slices.ContainsFunc(im.Sections, func(s *elf.Section) bool {
		return s.Flags&elf.SHF_EXECINSTR != 0 && address-s.Addr < s.Size
	})
}

func (im *image) isPLT(address uint64) bool {
	return slices.ContainsFunc(im.Sections, func(s *elf.Section) bool {
		return address-s.Addr < s.Size && slices.Contains(pltSections, s.Name)
	})
}

var pltSections = []string{".plt", ".plt.sec", ".plt.got", ".iplt"}

// readBuildID also looks in segments, since a file may have lost its section headers.
func (im *image) readBuildID() string {
	if id := im.findBuildID(im.sectionData(".note.gnu.build-id"), 4); id != "" {
		return id
	}
	return im.loadedBuildID()
}

func (im *image) loadedBuildID() string {
	for _, segment := range im.Progs {
		if segment.Type != elf.PT_NOTE {
			continue
		}
		notes, _ := io.ReadAll(io.LimitReader(segment.Open(), 1<<16))
		if id := im.findBuildID(notes, max(segment.Align, 4)); id != "" {
			return id
		}
	}
	return ""
}

func (im *image) findBuildID(notes []byte, alignment uint64) string {
	const buildIDNote = 3
	c := cursor{data: notes, order: im.ByteOrder}
	for c.more() {
		nameSize, valueSize, kind := c.fixed(4), c.fixed(4), c.fixed(4)
		name := c.take(nameSize)
		c.align(alignment)
		value := c.take(valueSize)
		if kind == buildIDNote && string(name) == "GNU\x00" {
			return hex.EncodeToString(value)
		}
		c.align(alignment)
	}
	return ""
}

package symbol

import (
	"bytes"
	"debug/elf"
	"io"
	"sync"
)

// A symbolSection is a symbol table as the file has it. debug/elf would make a string of every name,
// which for a big library takes longer than all else that a short run's end has to do.
type symbolSection struct {
	image           *image
	entries         []byte
	names, versions io.ReaderAt // versions may be nil
	known           sync.Map    // by number
}

// readSymbolSection returns nil if there are no symbols.
func readSymbolSection(im *image, kind elf.SectionType) *symbolSection {
	table := im.SectionByType(kind)
	if table == nil || table.Link == 0 || int(table.Link) >= len(im.Sections) {
		return nil
	}
	s := &symbolSection{image: im, names: contentOf(im.Sections[table.Link])}
	if ignorePanic(func() { s.entries, _ = table.Data() }); s.count() < 2 { // the first is always empty
		return nil
	}
	if versions := im.SectionByType(elf.SHT_GNU_VERSYM); versions != nil && kind == elf.SHT_DYNSYM {
		s.versions = contentOf(versions)
	}
	return s
}

func contentOf(section *elf.Section) io.ReaderAt {
	if section.ReaderAt != nil {
		return section
	}
	var data []byte // it is compressed
	ignorePanic(func() { data, _ = section.Data() })
	return bytes.NewReader(data)
}

func (s *symbolSection) count() uint32 {
	if s.image.Class == elf.ELFCLASS32 {
		return uint32(len(s.entries) / elf.Sym32Size)
	}
	return uint32(len(s.entries) / elf.Sym64Size)
}

// entry returns a symbol without its name, and where that is.
func (s *symbolSection) entry(number uint32) (symbol elf.Symbol, name uint32) {
	order := s.image.ByteOrder
	if s.image.Class == elf.ELFCLASS32 {
		e := s.entries[int(number)*elf.Sym32Size:]
		symbol.Value, symbol.Size = uint64(order.Uint32(e[4:])), uint64(order.Uint32(e[8:]))
		symbol.Info, symbol.Section = e[12], elf.SectionIndex(order.Uint16(e[14:]))
		return symbol, order.Uint32(e)
	}
	e := s.entries[int(number)*elf.Sym64Size:]
	symbol.Value, symbol.Size = order.Uint64(e[8:]), order.Uint64(e[16:])
	symbol.Info, symbol.Section = e[4], elf.SectionIndex(order.Uint16(e[6:]))
	return symbol, order.Uint32(e)
}

func (s *symbolSection) symbol(number uint32) *elf.Symbol {
	return remember(&s.known, number, s.read)
}

func (s *symbolSection) read(number uint32) *elf.Symbol {
	symbol, name := s.entry(number)
	symbol.Name = s.nameAt(int64(name))
	if version := readAt(s.versions, 2*int64(number), 2); len(version) == 2 {
		symbol.HasVersion, symbol.VersionIndex = true, elf.VersionIndex(s.image.ByteOrder.Uint16(version))
	}
	return &symbol
}

func (s *symbolSection) nameAt(offset int64) string {
	for size := 256; ; size *= 8 {
		text := readAt(s.names, offset, size)
		if name, _, whole := bytes.Cut(text, []byte{0}); whole {
			return string(name)
		} else if len(text) < size {
			return ""
		}
	}
}

// readAt returns as much as there is.
func readAt(from io.ReaderAt, offset int64, size int) []byte {
	if from == nil {
		return nil
	}
	data := make([]byte, size)
	size, _ = from.ReadAt(data, offset)
	return data[:size]
}

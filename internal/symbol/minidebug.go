package symbol

import (
	"bytes"
	"debug/elf"
	"io"

	"github.com/ulikunitz/xz"
)

// miniDebugSection holds MiniDebugInfo, which Fedora and RHEL leave in stripped files: an ELF file, compressed with xz,
// whose symbol table has the functions that are not exported.
const miniDebugSection = ".gnu_debugdata"

// readMiniDebugInfo returns an empty table if the binary has none.
func readMiniDebugInfo(binary *image) (table symbolTable) {
	const largest = 256 << 20
	ignorePanic(func() {
		unpacked, err := xz.NewReader(bytes.NewReader(binary.sectionData(miniDebugSection)))
		if err != nil {
			return
		}
		data, err := io.ReadAll(io.LimitReader(unpacked, largest))
		if err != nil {
			return
		}
		if file, err := elf.NewFile(bytes.NewReader(data)); err == nil {
			table = readSymbols(&image{File: file})
		}
	})
	return table
}

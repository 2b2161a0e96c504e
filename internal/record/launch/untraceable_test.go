package launch

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"holdup/internal/record/rawtest"
)

// writeELF writes the least that debug/elf reads as a program.
func writeELF(t *testing.T, machine elf.Machine, loader string) string {
	t.Helper()
	header := elf.Header64{
		Ident: [16]byte{0x7f, 'E', 'L', 'F', byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), 1},
		Type:  uint16(elf.ET_DYN), Machine: uint16(machine), Version: 1, Phoff: 64, Ehsize: 64, Phentsize: 56, Phnum: 1,
	}
	segment := elf.Prog64{Type: uint32(elf.PT_INTERP), Off: 64 + 56, Filesz: uint64(len(loader))}
	var content bytes.Buffer
	for _, part := range []any{header, segment, []byte(loader)} {
		rawtest.Check(t, binary.Write(&content, binary.LittleEndian, part))
	}
	path := filepath.Join(t.TempDir(), "program")
	rawtest.Check(t, os.WriteFile(path, content.Bytes(), 0o700))
	return path
}

func TestUntraceable(t *testing.T) {
	library := writeELF(t, elf.EM_X86_64, "")
	for _, test := range []struct {
		machine        elf.Machine
		loader, reason string
		preload        bool
	}{
		{elf.EM_X86_64, "/lib64/ld-linux-x86-64.so.2\x00", "", true},
		{elf.EM_X86_64, "", "statically linked", true},
		{elf.EM_X86_64, "/lib/ld-musl-x86_64.so.1\x00", "uses musl", false},
		{elf.EM_AARCH64, "/lib/ld-linux-aarch64.so.1\x00", "is built for 64-bit aarch64", false},
	} {
		warning, preload := Untraceable(writeELF(t, test.machine, test.loader), library)
		if !strings.Contains(warning, test.reason) || (warning == "") != (test.reason == "") || preload != test.preload {
			t.Errorf("%v with %q: the warning is %q, and preload is %v", test.machine, test.loader, warning, preload)
		}
	}
}

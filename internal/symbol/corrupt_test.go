package symbol

import (
	"bytes"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
)

func TestCorruptFiles(t *testing.T) {
	for source, command := range map[string]string{
		"calls.c": "gcc -g -O2", "parallel.cc": "clang++ -g -O2 -Xclang -fopenmp", "globals.cc": "g++ -gdwarf-4",
		"scopes.cc": "g++ -g -O2 -gz -gsplit-dwarf",
	} {
		forEach(t, source, []string{command}, func(t *testing.T, p program) {
			intact, im := must(os.ReadFile(p.path)), must(openImage(p.path))
			defer im.close()
			// The ELF header, the section headers, and each section.
			parts := [][2]uint64{{0, 64}, {im.ByteOrder.Uint64(intact[0x28:]), uint64(len(intact))}}
			for _, s := range im.Sections {
				if s.Size > 0 && s.Offset+s.Size <= uint64(len(intact)) {
					parts = append(parts, [2]uint64{s.Offset, s.Offset + s.Size})
				}
			}
			random := rand.New(rand.NewPCG(1, 2))
			for _, part := range parts {
				for range 20 {
					data := slices.Clone(intact)
					damage(data[part[0]:part[1]], random)
					nameEverything(t, p, data)
				}
				nameEverything(t, p, intact[:part[1]-1])
			}
		})
	}
}

func damage(part []byte, random *rand.Rand) {
	rest := part[random.IntN(len(part)):]
	switch filler := []byte{0, 0x80, 0xff}[random.IntN(3)]; random.IntN(3) {
	case 0:
		copy(rest, bytes.Repeat([]byte{filler}, len(rest)))
	case 1:
		copy(rest, bytes.Repeat([]byte{filler}, 5))
	default:
		for range 4 {
			part[random.IntN(len(part))] = byte(random.Uint32())
		}
	}
}

func nameEverything(t *testing.T, p program, data []byte) {
	// Overwriting in place would make some file systems flush.
	check(t, os.Remove(p.path))
	check(t, os.WriteFile(p.path, data, 0o600))
	file, err := NewResolver().Open(p.path, "")
	if err != nil {
		return
	}
	defer file.binary.close()
	for _, address := range append(p.marks, 0, ^uint64(0)) {
		file.Variable(address)
		if frames := file.Frames(address); len(frames) == 0 || frames[0].Function == "" {
			t.Errorf("address %#x has no name", address)
		}
	}
}

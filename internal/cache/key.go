package cache

import (
	"crypto/rand"
	"crypto/sha256"
	"debug/elf"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"holdup/internal/format"
)

// Build stands for the types that this program stores, and for the rules that fill them in.
var Build = sync.OnceValue(func() [sha256.Size]byte { return sha256.Sum256(buildID()) })

func buildID() []byte {
	const self = "/proc/self/exe"
	if program, err := elf.Open(self); err == nil {
		defer func() { _ = program.Close() }()
		if note := program.Section(".note.go.buildid"); note != nil {
			if id, err := note.Data(); err == nil {
				return id
			}
		}
	}
	if whole, err := os.ReadFile(self); err == nil {
		return whole
	}
	return []byte(rand.Text())
}

// state is what a trace's files are like, short of reading them.
type state struct {
	// key has each file's inode and time of change, which no copy and no archive can carry over.
	key         [sha256.Size]byte
	streamBytes int64
	// unsteady says that a file could not be seen, or is mapped by a program, whose writes change no times.
	unsteady bool
}

func stateOf(dir string) (s state) {
	sum, build := sha256.New(), Build()
	sum.Write(build[:])
	var walk func(inside string)
	walk = func(inside string) {
		entries, err := os.ReadDir(filepath.Join(dir, inside))
		s.unsteady = s.unsteady || err != nil
		for _, entry := range entries {
			switch name := filepath.Join(inside, entry.Name()); {
			case entry.IsDir() && isJobPart(name):
				walk(name)
			case isInput(entry.Name()):
				sum.Write(append([]byte(name), 0))
				sum.Write(s.add(filepath.Join(dir, name)))
			}
		}
	}
	walk("")
	sum.Sum(s.key[:0])
	return s
}

// isJobPart is true of job-ID and job-ID/RANK.
func isJobPart(name string) bool {
	return strings.HasPrefix(name, format.JobPrefix) && strings.Count(name, "/") < 2 && !isInput(filepath.Base(name))
}

// isInput leaves out whatever the user keeps beside a trace.
func isInput(name string) bool {
	return isStream(name) || name == format.ManifestName || name == format.TotalsName || filepath.Ext(name) == format.KeptSuffix
}

func isStream(name string) bool {
	ending := filepath.Ext(name)
	return ending == format.RawSuffix || ending == format.PackedSuffix || ending == format.TextSuffix
}

func (s *state) add(path string) []byte {
	var info syscall.Stat_t
	if syscall.Lstat(path, &info) != nil || filepath.Ext(path) == format.RawSuffix && format.IsWritten(path) {
		s.unsteady = true
	}
	if isStream(path) {
		s.streamBytes += info.Size
	}
	facts, _ := binary.Append(nil, binary.LittleEndian, []int64{info.Size, int64(info.Ino), info.Mtim.Nano(), info.Ctim.Nano()}) // of a fixed size
	return facts
}

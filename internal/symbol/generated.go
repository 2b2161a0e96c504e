package symbol

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// generatedFunction is a function that a JIT compiler says it has written.
type generatedFunction struct {
	start, size uint64
	name        string
}

// generatedCode is the addresses of a stream that lie in no module, and the process that ran them.
type generatedCode struct {
	pid     uint64
	started time.Time
	pcs     []uint64
}

func (g *generatedCode) add(pc uint64) {
	if pc < spec.PythonFrames {
		g.pcs = append(g.pcs, pc)
	}
}

// names gives the addresses the names that the process left for perf, in a perf map or a jitdump file. Neither says
// when code was freed, so where addresses were used again, the last function there wins.
func (g *generatedCode) names() (events []*format.Event) {
	if len(g.pcs) == 0 {
		return nil
	}
	slices.Sort(g.pcs)
	found := map[uint64]string{}
	visit := func(function generatedFunction) {
		first, _ := slices.BinarySearch(g.pcs, function.start)
		for i := first; i < len(g.pcs) && g.pcs[i]-function.start < function.size; i++ {
			found[g.pcs[i]] = function.name
		}
	}
	for _, path := range jitdumpPaths(g.pid) {
		g.read(path, readJitdump, visit)
	}
	g.read(fmt.Sprintf("/tmp/perf-%d.map", g.pid), readPerfMap, visit)
	for _, pc := range slices.Sorted(maps.Keys(found)) {
		frame := generatedFrame(found[pc])
		events = append(events, format.Symbol{PC: pc, Function: frame.Function, File: frame.File, Line: uint64(frame.Line)}.At(0))
	}
	return events
}

// jitdumpPaths are where V8 and LLVM put a process's file.
func jitdumpPaths(pid uint64) []string {
	name := fmt.Sprintf("jit-%d.dump", pid)
	paths, _ := filepath.Glob(filepath.Join(cmp.Or(os.Getenv("JITDUMPDIR"), os.Getenv("HOME")), ".debug/jit/*", name))
	return append(paths, name)
}

// read passes over a file that another user wrote, or that an earlier process with the same pid left behind.
func (g *generatedCode) read(path string, parse func(io.Reader, func(generatedFunction)), visit func(generatedFunction)) {
	const coarseClock = 20 * time.Millisecond // by which the kernel stamps files
	file, err := openRegular(path)
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }() // only read
	info, err := file.Stat()
	if err == nil && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() && info.ModTime().After(g.started.Add(-coarseClock)) {
		parse(file, visit)
	}
}

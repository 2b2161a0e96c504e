package wrap

import (
	"debug/elf"
	"os/exec"
	"regexp"
	"slices"

	"holdup/internal/record/host"
)

// library is the functions of a file, which may also be a program.
type library struct {
	path, soname string
	// loader is empty in a static program, and in most libraries.
	loader   string
	exported []elf.Symbol
	byName   map[string][]elf.Symbol
	// private functions are static or hidden.
	private []string
}

// readLibrary returns nil if the file is not ELF, as a script is not.
func readLibrary(path string) *library {
	file, err := elf.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	l := &library{path: path, loader: host.Loader(file), byName: map[string][]elf.Symbol{}}
	if sonames, _ := file.DynString(elf.DT_SONAME); len(sonames) > 0 {
		l.soname = sonames[0]
	}
	dynamic, _ := file.DynamicSymbols() // a file may have neither table
	all, _ := file.Symbols()
	l.exported = slices.DeleteFunc(dynamic, func(symbol elf.Symbol) bool { return !isFunction(symbol) })
	exportedAt := map[uint64]bool{}
	for _, symbol := range l.exported {
		exportedAt[symbol.Value], l.byName[symbol.Name] = true, append(l.byName[symbol.Name], symbol)
	}
	for _, symbol := range all {
		if isFunction(symbol) && !exportedAt[symbol.Value] && !compilersPart.MatchString(symbol.Name) {
			l.private = append(l.private, symbol.Name)
		}
	}
	return l
}

// compilersPart is a piece that the compiler has split off a function, or its start-up code.
var compilersPart = regexp.MustCompile(`\.(cold|part|resolver|localalias)|^(_init|_fini|frame_dummy|(de)?register_tm_clones|__do_global_dtors_aux)$`)

func isFunction(symbol elf.Symbol) bool {
	kind := elf.ST_TYPE(symbol.Info)
	return symbol.Section != elf.SHN_UNDEF && (kind == elf.STT_FUNC || kind == elf.STT_GNU_IFUNC)
}

// exports returns the functions that the probe wraps for one name of a rule.
func (l *library) exports(s selection, n name) (symbols []elf.Symbol) {
	candidates := l.exported
	if n.optional { // A header has thousands.
		candidates = l.byName[n.written]
	}
	for _, symbol := range candidates {
		if s.coversFunction(n, symbol.Name) {
			symbols = append(symbols, symbol)
		}
	}
	return symbols
}

// hides returns the static and hidden functions that a name matches.
func (l *library) hides(s selection, n name) (names []string) {
	for _, function := range l.private {
		if s.coversFunction(n, function) {
			names = append(names, function)
		}
	}
	return names
}

var listedLibrary = regexp.MustCompile(`(?m) => (.+) \(0x[0-9a-f]+\)$`)

// linkedLibraries asks the system's loader, which runs none of the program's code for this.
func linkedLibraries(program string) (paths []string) {
	listing, _ := exec.Command(host.SystemLoader(), "--list", program).Output() // the program will say what it lacks
	for _, match := range listedLibrary.FindAllSubmatch(listing, -1) {
		paths = append(paths, string(match[1]))
	}
	return paths
}

package coverage

import (
	"debug/elf"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"holdup/internal/symbol"
	"holdup/probe"
)

// runtimePrefixes start the names of the functions of libgomp, libomp and MPI.
var runtimePrefixes = []string{"GOMP_", "__kmpc_", "MPI_", "PMPI_"}

// UnknownImports warns of each module that imports a function of OpenMP or MPI which the probe in library neither wraps
// nor leaves alone on purpose. A newer compiler or MPI may wait in it, and that would pass for work.
func UnknownImports(modules []*symbol.File, library string) (warnings []string) {
	known := sync.OnceValue(func() knownFunctions { return knownTo(library) })
	for _, module := range modules {
		if symbol.IsSystem(module.Name(), "", "") {
			continue // A runtime's parts call each other.
		}
		unknown := slices.DeleteFunc(module.ImportedFunctions(runtimePrefixes...), func(name string) bool { return known().has(name) })
		if len(unknown) > 0 {
			slices.Sort(unknown)
			warnings = append(warnings, fmt.Sprintf(
				"%s uses %s, which this version of holdup does not know, so any waiting there looks like work: "+
					"use a newer holdup, or build with an older compiler or MPI", module.Name(), strings.Join(unknown, ", ")))
		}
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}

// knownFunctions has names and patterns in their plain form.
type knownFunctions struct {
	names    map[string]bool
	patterns []string
}

// knownTo takes the wrapped functions from the built probe's exports, which its tables generate.
func knownTo(library string) knownFunctions {
	known := knownFunctions{names: map[string]bool{}}
	if built, err := elf.Open(library); err == nil {
		symbols, _ := built.DynamicSymbols()
		for _, export := range symbols {
			if export.Section != elf.SHN_UNDEF {
				known.names[plainName(export.Name)] = true
			}
		}
		_ = built.Close()
	}
	for _, entry := range probe.UnwrappedFunctions() {
		if strings.Contains(entry, "*") {
			known.patterns = append(known.patterns, plainName(entry))
		} else {
			known.names[plainName(entry)] = true
		}
	}
	return known
}

// plainName is the same for an MPI function's profiling name, and for its name in capitals, which Fortran may use.
func plainName(name string) string { return strings.ToLower(strings.TrimPrefix(name, "P")) }

func (k knownFunctions) has(name string) bool {
	name = plainName(name)
	return k.names[name] || slices.ContainsFunc(k.patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	})
}

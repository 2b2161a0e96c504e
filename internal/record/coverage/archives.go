package coverage

import (
	"slices"

	"holdup/internal/symbol"
)

// hiddenArchives are the libraries whose calls the probe cannot see once they are linked into a module.
var hiddenArchives = []struct {
	// function is in every copy of the library. The copy is traced after all if the module also has the symbol unless.
	function, unless string
	// exported is a name that the module has for the loader if it is the shared library itself, or is as good.
	exported string
	// stripped, if set, recognises a copy in a module without symbols.
	stripped func(*symbol.File) bool
	warning  string
}{
	{
		function: "gomp_team_start", unless: "__wrap_GOMP_parallel", exported: "GOMP_4.0", stripped: hasUnhookedLibgomp,
		warning: "has libgomp linked into it, so its OpenMP waits look like work: " +
			"link to the shared libgomp, or put `holdup link --` before the command that links the program",
	},
	{
		function: "PMPI_Init", exported: "PMPI_Init",
		warning: "has MPI linked into it, so its MPI calls look like work: link to the shared MPI library",
	},
	{
		function: "roctxRegisterTracerCallback", exported: "roctxRegisterTracerCallback",
		warning: "has ROCTx linked into it, so its markers are not recorded: link to the shared libroctx64, or add -rdynamic",
	},
}

// HiddenArchives warns of each module that has a runtime linked into it, out of the probe's reach.
func HiddenArchives(modules []*symbol.File) (warnings []string) {
	for _, module := range modules {
		if symbol.IsSystem(module.Name(), "", "") {
			continue
		}
		all, dynamic := module.SymbolNames()
		for _, archive := range hiddenArchives {
			hidden := all.Has(archive.function) && (archive.unless == "" || !all.Has(archive.unless))
			if len(all) == 0 && archive.stripped != nil {
				hidden = archive.stripped(module)
			}
			if hidden && !dynamic.Has(archive.exported) {
				warnings = append(warnings, module.Name()+" "+archive.warning)
			}
		}
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}

// hasUnhookedLibgomp goes by libgomp's own strings, and by one of the probe that `holdup link` adds. It reads those only
// of a module that imports a rare function which libgomp needs.
func hasUnhookedLibgomp(module *symbol.File) bool {
	if _, dynamic := module.SymbolNames(); !dynamic.Has("pthread_attr_setaffinity_np") {
		return false
	}
	text := module.Strings()
	return text.Has("\nlibgomp: ") && text.Has("GOMP_SPINCOUNT") && !text.Has("HOLDUP_TRACE=")
}

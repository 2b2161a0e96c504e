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
	warning  string
}{
	{
		function: "gomp_team_start", unless: "__wrap_GOMP_parallel", exported: "GOMP_4.0",
		warning: "has libgomp linked into it, so its OpenMP waits look like work: " +
			"link to the shared libgomp, or put `holdup link --` before the command that links the program",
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
			if all.Has(archive.function) && !dynamic.Has(archive.exported) && (archive.unless == "" || !all.Has(archive.unless)) {
				warnings = append(warnings, module.Name()+" "+archive.warning)
			}
		}
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}

package build

import (
	"slices"

	"holdup/internal/format"
	"holdup/internal/symbol"
)

// goModules returns the base names of the traced programs and libraries that have Go's runtime.
func (b *builder) goModules() (names []string) {
	for _, process := range b.ix.Processes {
		for _, note := range process.Notes {
			if note.Kind == format.KindGoModule {
				names = append(names, note.GoModule().Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (b *builder) goWarnings() (warnings []string) {
	for _, name := range b.goModules() {
		warnings = append(warnings, name+" is written in Go, so its lost time is not explained: "+symbol.GoAdvice)
	}
	return warnings
}

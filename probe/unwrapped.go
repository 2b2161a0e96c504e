package probe

import (
	_ "embed"
	"strings"
)

//go:embed unwrapped.txt
var unwrapped string

// UnwrappedFunctions lists the functions of OpenMP's runtimes and of MPI that need no wrapper. A * stands for any text.
func UnwrappedFunctions() (names []string) {
	for line := range strings.Lines(unwrapped) {
		text, _, _ := strings.Cut(line, "#")
		names = append(names, strings.Fields(text)...)
	}
	return names
}

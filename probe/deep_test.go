package probe_test

import (
	"strings"
	"testing"

	"holdup/internal/format"
)

func deepLibrary(t *testing.T, flags ...string) string {
	t.Helper()
	return compile(t, "gcc", "deep.c", append([]string{"-shared", "-fPIC", "-DLIBRARY"}, flags...)...)
}

func (im *image) countWaits(kind string) (count int) {
	for _, event := range im.all(format.KindBegin) {
		if event.Begin().Kind.String() == kind {
			count++
		}
	}
	return count
}

func TestDeepBoundLibraryIsTraced(t *testing.T) {
	for name, way := range map[string]struct{ flags, mode []string }{
		"now":       {},
		"lazy":      {mode: []string{"lazy"}},
		"read-only": {flags: []string{"-fno-plt", "-Wl,-z,now,-z,relro"}},
	} {
		parallel(t, name, func(t *testing.T) {
			command := append([]string{compile(t, "gcc", "deep.c", "-ldl"), "open_deep", deepLibrary(t, way.flags...)}, way.mode...)
			im := launch{}.unharmed(t, command...)[0]
			if len(im.all(format.KindCreate)) != 1 || im.countWaits("mutex") != 1 || im.countWaits("sleep") != 1 || len(im.gaveUp) > 0 {
				t.Errorf("%q, and it gave up with %q", im.story(), im.gaveUp)
			}
		})
	}
}

// That is what the flag is for.
func TestDeepBoundLibraryKeepsItsOwnFunctions(t *testing.T) {
	library := deepLibrary(t, compile(t, "gcc", "deep.c", "-shared", "-fPIC", "-DOWN_SLEEP"))
	im := launch{}.unharmed(t, compile(t, "gcc", "deep.c", "-ldl"), "open_deep", library, "lazy")[0]
	if im.countWaits("mutex") != 1 || len(im.gaveUp) != 1 || !strings.Contains(im.gaveUp[0], "calls another usleep") {
		t.Errorf("%q, and it gave up with %q", im.story(), im.gaveUp)
	}
}

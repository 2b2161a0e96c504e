package probe_test

import (
	"debug/elf"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"holdup/internal/format"
)

func omptTool(t *testing.T) string {
	t.Helper()
	libompPath(t)
	return compile(t, "clang", "ompt_tool.c", "-shared", "-fPIC")
}

func (im *image) wantOmptReason(t *testing.T, phrase string) {
	t.Helper()
	if len(im.gaveUp) != 1 || !strings.Contains(im.gaveUp[0], phrase) {
		t.Errorf("gave up with %q, not once with %q", im.gaveUp, phrase)
	}
}

// The tool prints what it saw, so the same output as untraced shows that it works.
func TestOmptHostsTheUsersTool(t *testing.T) {
	tool, plain := omptTool(t), omptProgram(t, "clang")
	linked := omptProgram(t, "clang", must[string](t)(filepath.Abs("testdata/programs/ompt_tool.c")))
	for name, way := range map[string]struct {
		launch
		command []string
	}{
		"linked":          {launch{}, []string{linked}},
		"preloaded first": {launch{before: tool}, []string{plain}},
		"preloaded last":  {launch{after: tool}, []string{plain}},
		"named":           {launch{}, []string{"OMP_TOOL_LIBRARIES=absent.so::" + tool, plain}},
		"declining":       {launch{after: tool}, []string{"TOOL_DECLINES=1", plain}},
	} {
		parallel(t, name, func(t *testing.T) {
			im := omptRun(t, way.launch, append(way.command, "regions")...)[0]
			im.wantOmptStory(t, omptRegions...)
			if len(im.gaveUp) > 0 {
				t.Errorf("gave up: %q", im.gaveUp)
			}
		})
	}
}

func TestOmptStandsAsideWithoutRecording(t *testing.T) {
	tool, command := omptTool(t), []string{omptProgram(t, "clang"), "regions"}
	for _, setting := range []string{"LD_PRELOAD=", "OMP_TOOL_LIBRARIES="} {
		want := launch{}.run(t, []string{setting + tool}, command)
		preload := "LD_PRELOAD=" + buildProbe(t, "gcc")
		settings := []string{preload, setting + tool}
		if setting == "LD_PRELOAD=" {
			settings = []string{preload + " " + tool}
		}
		if got := (launch{}).run(t, settings, command); got != want || !strings.Contains(got.output, "saw 2 2 4 1, spoiled 0") {
			t.Errorf("%s: got %v, want %v", setting, got, want)
		}
	}
}

func TestOmptControlFindsNoTool(t *testing.T) {
	omptRun(t, launch{}, omptProgram(t, "clang"), "control")
}

func TestOmptPrivateRuntimes(t *testing.T) {
	first, second := libompPath(t), filepath.Join(t.TempDir(), "libomp-copy.so")
	if err := os.WriteFile(second, must[[]byte](t)(os.ReadFile(first)), 0o600); err != nil {
		t.Fatal(err)
	}
	host := compile(t, "gcc", "ompt_host.c", "-ldl")
	omptRun(t, launch{}, host, "host", first)[0].wantOmptStory(t, omptMaster, omptWorker)
	omptRun(t, launch{}, "KMP_DUPLICATE_LIB_OK=true", host, "host", first, second)[0].wantOmptStory(t,
		omptMaster+" fork2 barrier2 join2/2", omptWorker, "pool enter2 barrier2")
}

// symbolicLibomp returns a directory with a copy of libomp that calls its own functions past the preloaded ones, as
// one that is linked with -Bsymbolic-functions does.
func symbolicLibomp(t *testing.T) string {
	t.Helper()
	const symbolSize, visibilityOffset = 24, 5
	content, dir := must[[]byte](t)(os.ReadFile(libompPath(t))), t.TempDir()
	library := must[*elf.File](t)(elf.Open(libompPath(t)))
	defer func() { _ = library.Close() }()
	table := int(library.Section(".dynsym").Offset) + symbolSize // the list lacks the null symbol
	for i, symbol := range must[[]elf.Symbol](t)(library.DynamicSymbols()) {
		if symbol.Section != elf.SHN_UNDEF && elf.ST_TYPE(symbol.Info) == elf.STT_FUNC {
			content[table+i*symbolSize+visibilityOffset] = byte(elf.STV_PROTECTED)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "libomp.so.5"), content, 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestOmptStartsInARuntimeThatBindsToItself(t *testing.T) {
	symbolic, tool, host := symbolicLibomp(t)+"/libomp.so.5", omptTool(t), compile(t, "gcc", "ompt_host.c", "-ldl")
	plain := omptProgram(t, "clang")
	omptRun(t, launch{after: symbolic}, plain, "regions")[0].wantOmptStory(t, omptRegions...)
	omptRun(t, launch{after: symbolic + " " + tool}, plain, "regions")[0].wantOmptStory(t, omptRegions...)
	omptRun(t, launch{after: symbolic}, "OMP_TOOL_LIBRARIES="+tool, plain, "regions")[0].wantOmptStory(t, omptRegions...)
	omptRun(t, launch{after: symbolic}, omptProgram(t, "gcc"), "doacross")[0].wantOmptDoacross(t)
	omptRun(t, launch{}, host, "host", symbolic)[0].wantOmptStory(t, omptMaster, omptWorker)
	omptRun(t, launch{}, "DEEP=1", host, "host", libompPath(t))[0].wantOmptStory(t, omptMaster, omptWorker)
}

func TestOmptGetsBeforeTheToolOfALateRuntime(t *testing.T) {
	omptRun(t, launch{before: omptTool(t)}, compile(t, "gcc", "ompt_host.c", "-ldl"), "host", libompPath(t))[0].
		wantOmptStory(t, omptMaster, omptWorker)
}

func TestOmptGoesOnAfterTheRuntimeShutDown(t *testing.T) {
	for _, c := range []struct {
		name, tool string
		regions    int
	}{{"hard_pause", "", 3}, {"hard_pause", omptTool(t), 3}, {"tool_ends", omptTool(t), 2}} {
		im := omptRun(t, launch{after: c.tool}, omptProgram(t, "clang"), c.name)[0]
		im.wantRegions(t, c.regions)
		if len(im.all(format.KindTeamEnter)) != c.regions || im.countWaits("barrier") != 2*c.regions || len(im.gaveUp) > 0 {
			t.Errorf("%s: %q, and it gave up with %q", c.name, im.omptStory(), im.gaveUp)
		}
	}
}

func TestOmptSaysWhatKeepsItOut(t *testing.T) {
	host, runtime := compile(t, "gcc", "ompt_host.c", "-ldl"), libompPath(t)
	bare := compile(t, "gcc", "ompt_host.c", "-shared", "-fPIC", "-DBARE_RUNTIME")
	omptRun(t, launch{}, "OMP_TOOL=disabled", omptProgram(t, "clang"), "regions")[0].wantOmptReason(t, "unset OMP_TOOL")
	omptRun(t, launch{}, "OMP_TOOL=disabled", host, "host", runtime)[0].wantOmptReason(t, "unset OMP_TOOL")
	omptRun(t, launch{after: bare}, host, "host")[0].wantOmptReason(t, "no tools interface")
	if reasons := omptRun(t, launch{}, "OMP_TOOL=disabled", host, "host")[0].gaveUp; len(reasons) > 0 {
		t.Errorf("without a runtime it gave up: %q", reasons)
	}
}

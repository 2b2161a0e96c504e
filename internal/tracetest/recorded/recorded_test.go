package recorded_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"holdup/internal/dump"
	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/format/validate"
	"holdup/internal/model"
	"holdup/internal/report/build"
	"holdup/internal/tracetest/recorded"
)

var writeAnswers = flag.Bool("answer", false, "write the answers that are missing")

// answer is what a release has said of a trace, and every later one must. Lost has only the idle cores, as in 0.1.0.
type answer struct {
	Events, Processes, Threads int
	Complete                   bool
	Wall, Wait, Lost, Folded   float64
	Culprit                    string
	Calls                      map[string]int `json:",omitempty"`
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// textOf returns all of a trace's events, one a line.
func textOf(t *testing.T, dir string) string {
	streams, err := format.Streams(dir)
	check(t, err)
	var text strings.Builder
	for _, path := range streams {
		_, err := dump.WriteRaw(&text, path)
		check(t, err)
	}
	return text.String()
}

func answerOf(t *testing.T, dir string) answer {
	r, err := build.FromDir(context.Background(), dir, build.Options{})
	check(t, err)
	a := answer{
		Events: strings.Count(textOf(t, dir), "\n"), Processes: len(r.Processes), Threads: len(r.Threads), Complete: r.Complete,
		Wall: r.Wall, Wait: r.Wait, Lost: r.Lost - r.Wasted, Folded: r.Folded, Calls: map[string]int{},
	}
	if len(r.Blame) > 0 {
		a.Culprit = r.Blame[0].Kind + " " + r.Blame[0].Function
	}
	for _, region := range r.Regions {
		a.Calls[region.Name] += region.Calls
	}
	if at := slices.IndexFunc(r.Warnings, regexp.MustCompile(`damaged|cannot be read|streams are missing`).MatchString); at >= 0 {
		t.Error(r.Warnings[at])
	}
	return a
}

func TestEachOpensWholeAndGivesItsAnswer(t *testing.T) {
	for _, name := range recorded.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, path := recorded.Write(t, name), filepath.Join("testdata", "answers", name+".json")
			for _, fault := range validate.Directory(dir) {
				t.Error(fault)
			}
			_, err := dump.Write(t.Context(), io.Discard, dir, dump.Options{Within: model.Always})
			check(t, err)
			got, want := answerOf(t, dir), answer{}
			stored, err := os.ReadFile(path)
			if os.IsNotExist(err) && *writeAnswers {
				stored, _ = json.MarshalIndent(got, "", "  ") // plain values
				err = os.WriteFile(path, append(stored, '\n'), 0o600)
			}
			check(t, err)
			check(t, json.Unmarshal(stored, &want))
			if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0.01, 1e-5), cmpopts.EquateEmpty()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestNoneTellsOfItsMachine(t *testing.T) {
	private := regexp.MustCompile(`"/(home|root|work|mnt|scratch|opt|var|tmp)/[^"]*|host="[^"]*`)
	for _, name := range recorded.Names() {
		for _, found := range private.FindAllString(textOf(t, recorded.Write(t, name)), -1) {
			if !strings.HasPrefix(found, `"/tmp/app`) && found != `host="node` {
				t.Errorf("%s has %s", name, found)
			}
		}
	}
}

func TestANewerVersionIsRefused(t *testing.T) {
	for _, name := range recorded.Names() {
		dir := recorded.Write(t, name)
		check(t, os.WriteFile(filepath.Join(dir, format.ManifestName), fmt.Appendf(nil, `{"format":%d,"command":{}}`, spec.Version+1), 0o600))
		if _, err := build.FromDir(context.Background(), dir, build.Options{}); err == nil || !strings.HasSuffix(err.Error(), "install a newer holdup") {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"holdup/internal/format"
	"holdup/internal/format/validate"
	"holdup/internal/symbol"
	"holdup/internal/testenv"
)

const instrument = "-finstrument-functions"

// workshop is a directory in which a test builds and records programs of testdata/functions.
type workshop struct {
	*testing.T
	dir string
	// variables go before holdup's command line.
	variables string
}

func newWorkshop(t *testing.T) workshop {
	t.Parallel()
	prepareProbe(t)
	w := workshop{T: t, dir: t.TempDir()}
	check(t, os.CopyFS(w.dir, os.DirFS("testdata/functions")))
	return w
}

// shell runs a command line that must succeed, and returns its output.
func (w workshop) shell(line string) string {
	w.Helper()
	if tool := strings.Fields(line)[0]; slices.Contains([]string{"g++", "clang", "clang++", "gfortran", "uftrace"}, tool) {
		testenv.Tool(w, tool, strings.Replace(tool, "clang++", "clang", 1))
	}
	var complaints strings.Builder
	command := exec.Command("sh", "-c", line)
	command.Dir, command.Stderr = w.dir, &complaints
	output, err := command.Output()
	if err != nil {
		w.Fatalf("%s: %v\n%s%s", line, err, output, &complaints)
	}
	return string(output)
}

// calls is a recording. Each thread's story reads as in `main(solve(step step) ~resumed)`, where ~ is no call.
type calls struct {
	output    string
	warnings  []string
	stories   []string
	byName    map[string]int
	byAddress map[uint64]int
}

func (w workshop) record(arguments string) calls {
	w.Helper()
	c := calls{output: w.shell(w.variables + "holdup record --force -o trace " + arguments), byName: map[string]int{}, byAddress: map[uint64]int{}}
	dir := filepath.Join(w.dir, "trace")
	for _, fault := range validate.Directory(dir) {
		w.Errorf("%s: %v", arguments, fault)
	}
	manifest, err := format.ReadManifest(dir)
	check(w.T, err)
	c.warnings = manifest.Warnings
	paths, err := format.Streams(dir)
	check(w.T, err)
	for _, path := range paths {
		stream, err := format.OpenStream(path)
		check(w.T, err)
		c.read(stream)
		stream.Close()
	}
	slices.Sort(c.stories)
	return c
}

// expect records a program, and wants these stories, in any order, and no warning.
func (w workshop) expect(arguments string, stories ...string) calls {
	w.Helper()
	c := w.record(arguments)
	if slices.Sort(stories); !slices.Equal(c.stories, stories) || len(c.warnings) > 0 {
		w.Errorf("%s:\n got %.500q %q\nwant %.500q", arguments, c.stories, c.warnings, stories)
	}
	return c
}

type namedRegion struct {
	name    string
	address uint64
}

func (c *calls) regions(stream *format.Stream) map[uint64]namedRegion {
	var layout symbol.Layout
	var stacks []*format.Event
	var defined []format.Region
	functions := map[[2]uint64]string{}
	stream.Definitions(func(event *format.Event) {
		switch event.Kind {
		case format.KindModule:
			layout.Add(event)
		case format.KindSymbol:
			functions[[2]uint64{event.Symbol().Module, event.Symbol().PC}] = event.Symbol().Function
		case format.KindStack:
			stacks = append(stacks, event.Stack().At(event.Ticks))
		case format.KindRegion:
			defined = append(defined, event.Region())
		case format.KindGaveUp:
			c.warnings = append(c.warnings, event.GaveUp().Reason)
		}
	})
	places, regions := map[uint64]namedRegion{}, map[uint64]namedRegion{}
	for _, event := range stacks {
		pc := event.Stack().PCs[0]
		if module := layout.Find(pc, event.Ticks); module != nil {
			places[event.Stack().ID] = namedRegion{functions[[2]uint64{module.ID, pc}], pc - module.Bias}
		}
	}
	for _, region := range defined {
		regions[region.ID] = namedRegion{cmp.Or(region.Name, places[region.Stack].name), places[region.Stack].address}
	}
	return regions
}

func (c *calls) read(stream *format.Stream) {
	regions, words := c.regions(stream), map[uint32][]string{}
	stream.Events(func(thread uint32, event *format.Event) {
		say := func(word string) { words[thread] = append(words[thread], word) }
		switch region := regions[event.Numbers[0]]; event.Kind {
		case format.KindEnter:
			c.byName[region.name]++
			c.byAddress[region.address]++
			say(region.name + "(")
		case format.KindInside:
			say("~" + region.name + "(")
		case format.KindLeave:
			say(")")
		case format.KindPush:
			say(region.name + "[")
		case format.KindPop:
			say([]string{"]", "unmatched"}[event.Pop().Unmatched])
		case format.KindMark:
			say("!" + region.name)
		case format.KindValue:
			say(fmt.Sprint(region.name, "=", event.Value().Value))
		case format.KindRename:
			say(fmt.Sprintf("'%s'", event.Rename().Name))
		case format.KindBegin:
			if kind := event.Begin().Kind; kind == format.WaitCustom || kind == format.WaitMutex {
				say(kind.String())
			}
		}
	})
	tidy := strings.NewReplacer("( )", "", "( ", "(", " )", ")", "[ ]", "[]", "[ ", "[", " ]", "]")
	for story := range maps.Values(words) {
		c.stories = append(c.stories, tidy.Replace(strings.Join(story, " ")))
	}
}

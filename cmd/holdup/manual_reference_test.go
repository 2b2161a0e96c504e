package main

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"holdup/internal/report"
)

// holdupCall ends where the shell, or holdup itself, starts on another command.
var holdupCall = regexp.MustCompile(`(?:^|[\s(])(?:\./)?holdup ([^|)>#;&]*)`)

func allCommands(cmd *cobra.Command) []*cobra.Command {
	commands := []*cobra.Command{cmd}
	for _, child := range cmd.Commands() {
		commands = append(commands, allCommands(child)...)
	}
	return commands
}

// unknownWord returns the first command or flag of holdup's that a line of shell names in vain.
func unknownWord(line string) string {
	line, _, _ = strings.Cut(line, " # ")
	for _, call := range captured(holdupCall, line) {
		root := newRootCommand()
		root.InitDefaultCompletionCmd()
		root.InitDefaultVersionFlag()
		cmd, words, _ := root.Find(strings.Fields(call)) // what it did not find is left in words
		cmd.InitDefaultHelpFlag()
		for _, word := range words {
			name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
			if word == "--" {
				break
			}
			switch {
			case strings.HasPrefix(word, "--"):
				if cmd.Flags().Lookup(name) == nil {
					return word
				}
			case strings.HasPrefix(word, "-") && name != "":
				if cmd.Flags().ShorthandLookup(name[:1]) == nil {
					return word
				}
			case cmd.HasSubCommands():
				return word
			}
		}
	}
	return ""
}

func TestManualCheckFindsUnknownWords(t *testing.T) {
	for line, want := range map[string]string{
		"srun -n 2 holdup record -o x -- ./app --fast": "", "holdup export -o - | wc -l": "", "holdup module new libz": "",
		"srun holdup trace -- ./app": "trace", "cc $(holdup flags --rust) a.c": "--rust", "holdup report -q": "-q", "holdup module old": "old",
	} {
		if got := unknownWord(line); got != want {
			t.Errorf("in `%s` it finds %q, not %q", line, got, want)
		}
	}
}

func TestManualAndHelpNameOnlyWhatExists(t *testing.T) {
	sources := map[string][]string{}
	for _, page := range manualPages(t) {
		sources[page.path] = append(page.blockLines("sh"), captured(codeSpan, page.prose())...)
	}
	for _, cmd := range allCommands(newRootCommand()) {
		sources[cmd.CommandPath()+" --help"] = append(strings.Split(cmd.Example, "\n"), captured(codeSpan, cmd.Long)...)
	}
	makeCall := regexp.MustCompile(`^make ([a-z][a-z0-9-]*)`)
	targets := captured(regexp.MustCompile(`(?m)^([a-z0-9-]+):`), readPage(t, "Makefile").text)
	for source, lines := range sources {
		for _, line := range lines {
			if word := unknownWord(line); word != "" {
				t.Errorf("%s: in `%s`, holdup has no %s", source, line, word)
			}
			if target := captured(makeCall, line); target != nil && !slices.Contains(targets, target[0]) {
				t.Errorf("%s: the Makefile has no target for `%s`", source, line)
			}
		}
	}
}

func TestManualHasEveryCommandAndFlag(t *testing.T) {
	reference := readPage(t, "docs/commands.md").text
	sections := strings.Split(reference, "\n## ")
	for _, cmd := range allCommands(newRootCommand()) {
		if cmd.HasSubCommands() || cmd.Hidden {
			continue
		}
		name := strings.TrimPrefix(cmd.CommandPath(), "holdup ")
		if !strings.Contains(sections[0], "`"+name+"`") {
			t.Errorf("docs/commands.md does not list %s", name)
		}
		at := slices.IndexFunc(sections, regexp.MustCompile(`^.*\b`+name+`\b`).MatchString)
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if at < 0 || !regexp.MustCompile("`--"+flag.Name+"[ `]").MatchString(sections[at]) {
				t.Errorf("docs/commands.md lacks --%s under a heading for %s", flag.Name, name)
			}
		})
	}
}

// jsonFields lists the keys at any depth.
func jsonFields(value reflect.Type) (keys []string) {
	switch value.Kind() {
	case reflect.Pointer, reflect.Slice:
		return jsonFields(value.Elem())
	case reflect.Struct:
		for field := range value.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if field.Anonymous {
				keys = append(keys, jsonFields(field.Type)...)
			} else if !slices.Contains([]string{"", "-", "histogram", "figures"}, key) { // a finished report has neither
				keys = append(append(keys, key), jsonFields(field.Type)...)
			}
		}
	}
	return keys
}

func TestManualHasEveryFieldOfTheReport(t *testing.T) {
	spans := fmt.Sprint(captured(codeSpan, readPage(t, "docs/json.md").prose()))
	words := regexp.MustCompile(`\w+`).FindAllString(spans, -1)
	for _, key := range jsonFields(reflect.TypeFor[report.Report]()) {
		if !slices.Contains(words, key) {
			t.Errorf("docs/json.md lacks %s", key)
		}
	}
}

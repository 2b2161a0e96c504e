package answers

import (
	"bytes"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"holdup/internal/format/spec"
	"holdup/internal/report"
	"holdup/internal/view/session"
)

func addFields(names map[string]bool, seen map[reflect.Type]bool, t reflect.Type) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		addFields(names, seen, t.Elem())
	case reflect.Struct:
		if seen[t] {
			return
		}
		seen[t] = true
		for field := range t.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			names[name] = true
			addFields(names, seen, field.Type)
		}
	default:
	}
}

func TestThePageReadsOnlyFieldsThatAreSent(t *testing.T) {
	for file, answers := range map[string][]any{
		"report.ts": {report.Report{}},
		"wire.ts":   {Overview{}, Stacks{}, Source{}, Matrix{}, Comparison{}, Prediction{}, session.Status{}},
	} {
		sent := map[string]bool{}
		for _, answer := range answers {
			addFields(sent, map[reflect.Type]bool{}, reflect.TypeOf(answer))
		}
		text, err := os.ReadFile("../web/src/panels/" + file)
		fields := regexp.MustCompile(`(?m)(?:^|[{;]) +(\w+)\??: `).FindAllSubmatch(text, -1)
		if len(fields) == 0 {
			t.Fatal(file, " has no fields: ", err)
		}
		for _, field := range fields {
			if !sent[string(field[1])] {
				t.Errorf("%s has %s, which no answer does", file, field[1])
			}
		}
	}
}

func TestEveryKindOfLockHasTheLocksColour(t *testing.T) {
	theme, err := os.ReadFile("../web/src/theme.ts")
	if err != nil {
		t.Fatal(err)
	}
	locks := regexp.MustCompile(`(?s)\n  lock: \[.*?\]`).Find(theme)
	for _, kind := range spec.Waits {
		if listed := bytes.Contains(locks, []byte(`"`+kind.Name+`"`)); listed != (kind.Rule == spec.Lock) {
			t.Errorf("theme.ts has %s in the wrong family", kind.Name)
		}
	}
}

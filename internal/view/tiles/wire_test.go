package tiles

import (
	"fmt"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"holdup/internal/view/tiles/pyramid"
)

// typeScript writes a type as wire.ts must, and adds the interfaces that it needs.
func typeScript(t reflect.Type, interfaces map[string][]string) string {
	switch t.Kind() {
	case reflect.Pointer:
		return typeScript(t.Elem(), interfaces)
	case reflect.Slice, reflect.Array:
		if t.Elem().Kind() == reflect.Uint8 {
			return "Bytes"
		}
		return typeScript(t.Elem(), interfaces) + "[]"
	case reflect.Struct:
		var fields []string
		for field := range t.Fields() {
			name := strings.Replace(field.Tag.Get("json"), ",omitempty", "?", 1)
			fields = append(fields, name+": "+typeScript(field.Type, interfaces))
		}
		interfaces[t.Name()] = fields
		return t.Name()
	case reflect.String:
		return t.Name()
	case reflect.Bool:
		return "boolean"
	}
	return "number"
}

func TestThePageHasTheSameWireTypes(t *testing.T) {
	data, err := os.ReadFile("../web/src/timeline/wire.ts")
	if err != nil {
		t.Fatal(err)
	}
	want, got := map[string][]string{}, map[string][]string{}
	for _, answer := range []any{Layout{}, Strip{}, Tiles{}, Matches{}, Found{}, Counted{}} {
		typeScript(reflect.TypeOf(answer), want)
	}
	source := strings.Replace(string(data), `"`+strings.Join([]string{waitMatch, functionMatch, regionMatch, markMatch, threadMatch}, `" | "`)+`"`, "string", 1)
	for _, declared := range regexp.MustCompile(`(?s)export interface (\w+) \{(.*?)\n\}`).FindAllStringSubmatch(source, -1) {
		for _, field := range regexp.MustCompile(`(?m)^\s+(\w+\??: .*);$`).FindAllStringSubmatch(declared[2], -1) {
			got[declared[1]] = append(got[declared[1]], field[1])
		}
	}
	equal(t, "interfaces", got, want)

	kinds := append([]LaneKind{summaryLane, statesLane}, laneOrder...)
	for _, part := range []string{
		fmt.Sprintf("TILE_COLUMNS = %d;", pyramid.Columns), fmt.Sprintf("BAND_LANES = %d;", bandLanes), fmt.Sprintf("MAX_LANES = %d;", maxLanes),
	} {
		equal(t, part, strings.Contains(source, part), true)
	}
	quoted := func(declaration string) []string {
		list := regexp.MustCompile(`(?s)` + declaration + ` =.*?;`).FindString(source)
		return regexp.MustCompile(`"[^"]+"`).FindAllString(list, -1)
	}
	equal(t, "states", strings.ReplaceAll(strings.Join(quoted("STATES"), " "), `"`, ""), strings.Join(stateNames[:], " "))
	equal(t, "kinds of lane", len(quoted("type LaneKind")), len(kinds))
	for _, kind := range kinds {
		equal(t, string(kind), strings.Contains(strings.Join(quoted("type LaneKind"), ""), `"`+string(kind)+`"`), true)
	}
}

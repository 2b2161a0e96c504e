package wrap

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// table is the top of a module file or one of its entries. Its getters keep the first mistake in err, and a key
// that none of them has asked for is a mistake too.
type table struct {
	file   string
	values map[string]any
	// lines has the line of each key, and the table's own under "".
	lines map[string]int
	asked []string
	err   error
}

const entryKey = "function"

func readTables(file, text string) (top *table, entries []*table, err error) {
	top = &table{file: file, asked: []string{entryKey}}
	if err := toml.Unmarshal([]byte(text), &top.values); err != nil {
		place := file
		if failure, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := failure.Position()
			place = placeIn(file, line)
		}
		return nil, nil, fmt.Errorf("%s: this is not valid TOML (%s): see `holdup module --help` for an example", place, strings.TrimPrefix(err.Error(), "toml: "))
	}
	lines := keyLines(text)
	top.lines = lines[0]
	list, isList := top.values[entryKey].([]any)
	for i, item := range list {
		entry := &table{file: file, lines: map[string]int{"": top.lines[entryKey]}}
		if i+1 < len(lines) {
			entry.lines = lines[i+1]
		}
		if entry.values, isList = item.(map[string]any); !isList {
			break
		}
		entries = append(entries, entry)
	}
	if top.has(entryKey) && !isList {
		top.fail(entryKey, "start each function with [[function]], in double brackets")
	}
	return top, entries, top.err
}

// keyLines has the lines of the top's keys, and then those of each [[function]].
func keyLines(text string) []map[string]int {
	tables := []map[string]int{{"": 1}}
	var parser unstable.Parser
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		expression := parser.Expression()
		keys := expression.Key()
		keys.Next()
		key, line := string(keys.Node().Data), parser.Shape(keys.Node().Raw).Start.Line
		lines := tables[len(tables)-1]
		if expression.Kind != unstable.KeyValue {
			lines = tables[0]
		}
		if lines[key] == 0 {
			lines[key] = line
		}
		if expression.Kind == unstable.ArrayTable && key == entryKey && keys.IsLast() {
			tables = append(tables, map[string]int{"": line})
		}
	}
	return tables
}

func (t *table) has(key string) bool { return t.values[key] != nil }

func (t *table) place(key string) string {
	if line := t.lines[key]; line > 0 {
		return placeIn(t.file, line)
	}
	return placeIn(t.file, t.lines[""])
}

func (t *table) keep(err error) {
	if t.err == nil {
		t.err = err
	}
}

func (t *table) fail(key, cause string, args ...any) {
	t.keep(fmt.Errorf("%s: %s", t.place(key), fmt.Sprintf(cause, args...)))
}

func get[T any](t *table, key, wanted string) T {
	t.asked = append(t.asked, key)
	value, ok := t.values[key].(T)
	if !ok && t.has(key) {
		t.fail(key, "%s must be %s", key, wanted)
	}
	return value
}

func (t *table) text(key string) string { return get[string](t, key, "a string, in quotes") }
func (t *table) flag(key string) bool   { return get[bool](t, key, "true or false") }
func (t *table) number(key string) int  { return int(get[int64](t, key, "a whole number")) }

// texts takes one string for a list of one.
func (t *table) texts(key string) (texts []string) {
	const wanted = "a string or a list of strings"
	if _, single := t.values[key].(string); single {
		return []string{t.text(key)}
	}
	for _, item := range get[[]any](t, key, wanted) {
		text, ok := item.(string)
		if !ok {
			t.fail(key, "%s must be %s", key, wanted)
		}
		texts = append(texts, text)
	}
	return texts
}

// oneOf returns the first choice if the key is missing.
func (t *table) oneOf(key string, choices ...string) string {
	value := t.text(key)
	if !slices.Contains(choices, value) {
		if t.has(key) {
			t.fail(key, "%s cannot be %q: choose from %s", key, value, strings.Join(choices, ", "))
		}
		return choices[0]
	}
	return value
}

// refuseOthers comes before other mistakes, since a misspelt key is often their cause.
func (t *table) refuseOthers(where string) error {
	for _, key := range slices.Sorted(maps.Keys(t.values)) {
		if !slices.Contains(t.asked, key) {
			return fmt.Errorf("%s: there is no key %q %s: the keys are %s", t.place(key), key, where,
				strings.Join(slices.Compact(slices.Sorted(slices.Values(t.asked))), ", "))
		}
	}
	return t.err
}

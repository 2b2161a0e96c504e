package paje

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"strings"

	"holdup/internal/export/lanes"
	"holdup/internal/human"
)

// quote returns a name as one field. Paje can neither escape a double quote nor read an empty string.
func quote(name string) string {
	return `"` + cmp.Or(strings.ReplaceAll(human.Plain(name), `"`, "\u201d"), "(no name)") + `"`
}

// colour returns an item's colour: blue for work and a red for a wait, as in EZTrace's traces. Any other follows from the
// name.
func colour(item *lanes.Item) string {
	switch item.Category {
	case lanes.Life:
		return `"0.2 0.4 0.9"`
	case lanes.Blocked:
		return `"0.6 0.6 0.6"`
	case lanes.Gap:
		return `"0.9 0.9 0.9"`
	}
	hash := crc32.ChecksumIEEE([]byte(item.Name.Value))
	part := func(shift int) float64 { return float64(hash>>shift&0xff) / 0xff }
	if item.Category == lanes.Wait {
		return fmt.Sprintf(`"0.9 %.2f %.2f"`, part(0)/2, part(8)/3)
	}
	return fmt.Sprintf(`"%.2f %.2f %.2f"`, part(0)*0.7, 0.3+part(8)*0.6, 0.3+part(16)*0.6)
}

func (c *canvas) isDefined(t table, name *lanes.Text) bool {
	return name.ID < len(c.defined) && c.defined[name.ID]>>t&1 != 0
}

// define makes an item's name a value of a table, if it is not yet. Its alias is the text's id.
func (c *canvas) define(t table, item *lanes.Item) {
	if id := item.Name.ID; !c.isDefined(t, item.Name) {
		c.defined = append(c.defined, make([]uint8, max(0, id+1-len(c.defined)))...)
		c.defined[id] |= 1 << t
		c.out = fmt.Appendf(c.out, "%d %d %c %s %s\n", defineValue, id, tables[t].alias, quote(item.Name.Value), colour(item))
	}
}

type variableKey struct {
	of   lanes.LaneType
	name string
}

// defineVariable gives a lane of levels its variable type, which all such lanes of one name share.
func (c *canvas) defineVariable(lane *lanes.Lane) {
	key := variableKey{lane.Parent.Type, lane.Name}
	if c.variableTypes[key] == "" {
		c.variableTypes[key] = fmt.Sprint("V", len(c.variableTypes))
		c.out = fmt.Appendf(c.out, "%d %s %s %s \"0.2 0.6 0.3\"\n", defineVariableType, c.variableTypes[key], containerTypes[key.of], quote(lane.Name))
	}
	c.variables[lane] = c.variableTypes[key]
}

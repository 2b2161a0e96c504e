package wrap

import (
	"regexp"
	"slices"
	"strconv"

	"holdup/internal/wrap/cdecl"
)

// entry is one [[function]] of a module. Its rule still lacks the expressions, which differ with each prototype.
type entry struct {
	rule
	table          *table
	prototype      string
	prototypeIndex int

	objectText, successText string
	record, recordAfter     []string
	// counterKey is set or add, in a counter.
	counterKey, amountText, counterName string
}

const mostStackBytes = 64 << 10

func readEntry(t *table, libraries []string) (*entry, error) {
	e := &entry{table: t, prototype: t.text("prototype"), record: t.texts("record"), recordAfter: t.texts("record_after")}
	e.readSelection(libraries)
	if e.stackBytes = t.number("stack_bytes"); e.stackBytes < 0 || e.stackBytes > mostStackBytes {
		t.fail("stack_bytes", "stack_bytes must be between 1 and %d", mostStackBytes)
	}
	roleName := t.oneOf("role", "region", "wait", "try", "release", "counter", "mark")
	if t.err != nil {
		return nil, t.err
	}
	e.readRole(roleName)
	return e, t.refuseOthers("in a function with the role " + roleName)
}

func (e *entry) readSelection(libraries []string) {
	t := e.table
	if own := t.texts("library"); len(own) > 0 {
		libraries = own
	}
	var err error
	e.libraries, err = libraryPatterns(libraries, t.place("library"))
	t.keep(err)
	names := t.texts("name")
	if declared := cdecl.NameIn(e.prototype); len(names) == 0 && declared != "" {
		names = []string{declared}
	}
	for _, written := range names {
		n, err := newName(written, t.place("name"))
		t.keep(err)
		e.names = append(e.names, n)
	}
	for _, written := range t.texts("exclude") {
		if !matchesAny(refused, written) {
			n, err := newName(written, t.place("exclude"))
			t.keep(err)
			e.exclusions = append(e.exclusions, n.symbols...)
		}
	}
}

func (e *entry) readRole(roleName string) {
	t := e.table
	need := func(key, meaning string) string {
		value := t.text(key)
		if value == "" {
			t.fail("role", "the role %s needs the key %s: %s", roleName, key, meaning)
		}
		return value
	}
	switch roleName {
	case "region":
		e.region, e.regionName = true, t.text("label")
	case "mark":
		e.actions = []action{{kind: mark, label: t.text("label")}}
	case "counter":
		e.counterName, e.counterKey = need("label", "the counter's name"), "add"
		if t.text("set") != "" {
			e.counterKey = "set"
		}
		if e.amountText = need(e.counterKey, "an amount to add, or else set with the new value"); t.has("set") && t.has("add") {
			t.text("add")
			t.fail("add", "a counter has both set and add: keep one")
		}
	case "wait":
		need("as", `"lock" if the caller then holds the object, or else "signal"`)
		e.role = map[string]role{"lock": takesLock, "signal": awaitsSignal}[t.oneOf("as", "lock", "signal")]
		e.successText, e.timed = t.text("success"), t.flag("timed")
		if e.timed && e.successText == "" {
			t.fail("timed", `a timed wait needs the key success, such as "return == 0"`)
		}
	case "try":
		e.role, e.successText = triesLock, need("success", `when it has taken the lock, such as "return == 0"`)
	case "release":
		e.role, e.wakesAll = releases, t.oneOf("wakes", "one", "all") == "all"
	}
	if e.role != noRole {
		e.objectText, e.shared = need("object", `the lock or signal, such as "arg1"`), t.flag("shared")
	}
	if len(e.names) == 0 {
		t.fail("prototype", "a function needs a name, or a prototype such as `int lock(struct lock *it)`")
	}
}

// breadth is 0 if the entry names its functions one by one.
func (e *entry) breadth() int {
	if slices.ContainsFunc(e.names, func(n name) bool { return isPattern(n.written) }) {
		return 1
	}
	return 0
}

func (e *entry) hasExpressions() bool {
	return e.objectText+e.amountText != "" || len(e.record)+len(e.recordAfter) > 0
}

var positional = regexp.MustCompile(`^arg([1-9][0-9]?)$`)

// ruleFor completes the rule for functions of one prototype, which is nil if it is unknown.
func (e *entry) ruleFor(names []name, unit *cdecl.Unit, function *cdecl.Function) rule {
	t, r := e.table, e.rule
	r.names, r.actions = names, slices.Clone(r.actions)
	request := func(key, source string, use cdecl.Use) *cdecl.Expression {
		if function == nil {
			t.fail(key, "%q needs the function's types: give its prototype, or a header", source)
			return nil
		}
		expression, err := unit.Request(function, cdecl.Text{Source: source, Place: t.place(key)}, use)
		t.keep(err)
		return expression
	}
	if match := positional.FindStringSubmatch(e.objectText); match != nil && function == nil {
		position, _ := strconv.Atoi(match[1])
		r.object = cdecl.Word(position - 1)
	} else if cdecl.NeedsResult(e.objectText) {
		t.fail("object", "the object must be known before the call: use an argument")
	} else if e.objectText != "" {
		r.object = request("object", e.objectText, cdecl.AsObject)
	}
	if e.successText != "" {
		r.success = request("success", e.successText, cdecl.AsCondition)
	}
	if e.amountText != "" {
		kind := map[string]actionKind{"set": setCounter, "add": addToCounter}[e.counterKey]
		r.actions = append(r.actions, action{kind, cdecl.NeedsResult(e.amountText), e.counterName, request(e.counterKey, e.amountText, cdecl.AsAmount)})
	}
	for _, source := range expandStar(e.record, function) {
		r.actions = append(r.actions, action{recordValue, cdecl.NeedsResult(source), source, request("record", source, cdecl.AsItIs)})
	}
	for _, source := range expandStar(e.recordAfter, function) {
		r.actions = append(r.actions, action{recordValue, true, source, request("record_after", source, cdecl.AsItIs)})
	}
	if function != nil && r.stackBytes > 0 {
		r.stackBytes = max(r.stackBytes, function.StackBytes())
	}
	return r
}

func expandStar(sources []string, function *cdecl.Function) []string {
	if at := slices.Index(sources, "*"); at >= 0 && function != nil {
		return slices.Concat(sources[:at], function.Recordable(), sources[at+1:])
	}
	return sources
}

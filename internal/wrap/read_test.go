package wrap

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// planOf reads a file as --module would, or as --wrap @FILE if it is named list.
func planOf(t *testing.T, file, text string) (string, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	options := Options{Modules: []string{file}}
	if file == "list" {
		options = Options{Patterns: []string{"@" + file}}
	}
	rules, _, err := options.read()
	if err != nil {
		return "", err
	}
	return encode(rules)
}

func TestFilesReadTheSameHoweverSaved(t *testing.T) {
	for file, text := range map[string]string{
		"list":   "libz.so*:deflate*\n# why\nlibm:cos, sin  # both\n",
		"m.toml": "library = \"libtable\"\n" + RolesExample,
		"m.tpl":  "BEGIN_MODULE\nNAME m\nint submit(job_t *job,\n int size)\nBEGIN\n ADD_VAR(\"jobs\", size)\nEND\nEND_MODULE\n",
	} {
		want, err := planOf(t, file, text)
		if err != nil {
			t.Fatal(err)
		}
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		for variant, saved := range map[string]string{
			"CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "BOM": "\ufeff" + text, "UTF-16": wide,
			"blank lines": "\n" + strings.ReplaceAll(text, "\n", " \n\t\n"), "no final newline": strings.TrimSpace(text),
		} {
			if got, err := planOf(t, file, saved); got != want {
				t.Errorf("%s with %s (%v):\n%q, not\n%q", file, variant, err, got, want)
			}
		}
	}
}

func TestTemplateCommentsAndSemicolons(t *testing.T) {
	const plain = "BEGIN_MODULE\nint f(int n)\nint g(int n)\nBEGIN\nEVENT(\"a # b; // c\")\nADD_VAR(\"v\", n)\nEND\nEND_MODULE\n"
	want, err := planOf(t, "m.tpl", plain)
	if err != nil || !strings.Contains(want, "a # b; // c") {
		t.Fatalf("%q, %v", want, err)
	}
	for _, text := range []string{
		strings.ReplaceAll(plain, "\n", " # was h(int n)\n"),
		strings.ReplaceAll(plain, "\n", " // was h(int n)\n// int h(int n)\n"),
		strings.ReplaceAll(plain, "\n", " /* was h(int n) */\n/*\nint h(int n)\n*/ "),
		strings.ReplaceAll(plain, ")\n", "); "),
		strings.ReplaceAll(plain, "(int n)", "(int n /* or h(n) */) __attribute__((nothrow));"),
		strings.ReplaceAll(plain, "int f", "TYPE LIBRARY\nDESC \"see h(n); it's /* new\"\nTYPE f"),
	} {
		if got, err := planOf(t, "m.tpl", text); got != want {
			t.Errorf("%q (%v):\n%q, not\n%q", text, err, got, want)
		}
	}
}

func TestCommentsAndCommasThatAreRight(t *testing.T) {
	const function = "[[function]]\nprototype = \"void f(int n)\"\nrecord = "
	for _, text := range []string{
		"[[function]]\nprototype = \"/* not g(n) */ void f(int n); // nor h(n)\"\nrecord = \"n\"",
		"[[function]]\nprototype = \"void (*f(int n, void (*then)(int, int)))(int)\"\nrecord = \"n\"",
		function + "\"n == ',' || n <= '=' || n != 0\"",
		"header = \"sys/param.h\"\n" + function + "\"MAX(n, (1))\"",
	} {
		if plan, err := planOf(t, "m.toml", text); err != nil || !strings.Contains(plan, "\tFf\t") {
			t.Errorf("%q gives %q, %v", text, plan, err)
		}
	}
}

func TestMistakesHaveTheirLineAndCause(t *testing.T) {
	const (
		function = "[[function]]\nprototype = \"void f(int n, char *p)\"\n"
		module   = "BEGIN_MODULE\nint f(int n)\n"
	)
	for _, c := range [][2]string{
		{"", "m.toml:1: it names no function"},
		{"\nlibrary = libz", "m.toml:2: this is not valid TOML"},
		{"\nschema = 2\nnew = 1", "m.toml:2: this holdup reads modules up to schema 1"},
		{"\nLibrary = \"z\"", `m.toml:2: there is no key "Library"`},
		{"\n[function]\nname = \"f\"", "m.toml:2: start each function with [[function]]"},
		{"function = [{name = \"f\", rol = 1}]", `m.toml:1: there is no key "rol"`},
		{function + "\n[extra]", `m.toml:4: there is no key "extra"`},
		{"[[function]]\nnames = \"f\"", `m.toml:2: there is no key "names"`},
		{"[[function]]\nrole = \"mark\"", "m.toml:1: a function needs a name"},
		{"[[function]]\nname = [\"f\", 1]", "m.toml:2: name must be a string or a list"},
		{"[[function]]\nname = \"f[\"", `m.toml:2: "f[" is not a name or pattern`},
		{"[[function]]\nname = \"dlsym\"", "m.toml:2: dlsym returns twice or inspects its caller"},
		{"[[function]]\nname = \"f\"\nrecord = \"arg1\"", `m.toml:3: "arg1" needs the function's types`},
		{"[[function]]\nprototype = \"void f(handle_t h)\"", "m.toml:2: this is not valid C"},
		{"[[function]]\nprototype = \"void f(char *\"", "m.toml:2: this is not valid C"},
		{function + function, "m.toml:3: f is already described at m.toml:1"},
		{function + "role = \"lock\"", `m.toml:3: role cannot be "lock": choose from region, wait`},
		{function + "object = \"p\"", `m.toml:3: there is no key "object" in a function with the role region`},
		{function + "role = \"wait\"\nobject = \"p\"", "m.toml:3: the role wait needs the key as"},
		{
			function + "role = \"wait\"\nas = \"lock\"\nobject = \"p\"\nshared = true\n[[function]]\nname = \"g\"\nrole = \"release\"\nobject = \"arg1\"",
			"m.toml:3: this wait has shared = true, but no release has",
		},
		{function + "role = \"release\"", "m.toml:3: the role release needs the key object"},
		{function + "role = \"wait\"\nas = \"lock\"\nobject = \"p\"\ntimed = true", "m.toml:6: a timed wait needs the key success"},
		{function + "role = \"counter\"\nlabel = \"c\"\nadd = \"p\"", `m.toml:5: "p" is a pointer`},
		{function + "role = \"counter\"\nlabel = \"c\"\nadd = \"n\"\nset = \"n\"", "m.toml:5: a counter has both"},
		{function + "record = \"size\"", "m.toml:3: this is not valid C here (undefined: size)"},
		{function + "record = \"return\"", `m.toml:3: "return" needs a result`},
		{function + "record = \"n++\"", `m.toml:3: "n++" cannot be worked out`},
		{function + "record = \"n) + (n\"", `m.toml:3: "n) + (n" is not an expression`},
		{function + "record = \"(long double)n\"", "has a part of type long double"},
		{function + "record = \"" + strings.Repeat("n+(", 20) + "n" + strings.Repeat(")", 20) + "\"", "nests too deeply"},
		{function + "stack_bytes = 1000000", "m.toml:3: stack_bytes must be between"},
		{function + "record = \"n * 1,5\"", `m.toml:3: "n * 1,5" has a comma`},
		{function + "record = \"n * (1,5)\"", `m.toml:3: "n * (1,5)" has a comma`},
		{function + "record = \"n = 1\"", `m.toml:3: "n = 1" is an assignment`},
		{function + "record = \"(n = 1) * 2\"", `m.toml:3: "(n = 1) * 2" is an assignment`},
		{function + "record = \"n \u2212 1\"", "m.toml:3: this is not valid C"},
		{function + "label = \"caf\xe9\"", "m.toml:3: this line is not UTF-8"},
		{"[[function]]\nprototype = \"int f(int n); int g(int n);\"", "goes on after the prototype of f"},
		{module + "int g(int n), h(int n)\nEND_MODULE", `m.tpl:3: "int g(int n), h(int n)" goes on after the prototype of g`},
		{module + "int g(int n) int h(int n)\nEND_MODULE", "goes on after the prototype of g"},
		{module + "int g(int n) BEGIN\nEND\nEND_MODULE", "m.tpl:3: BEGIN is inside the prototype of g"},
		{module + "POP_STATE\nint g(int n)\nEND_MODULE", "m.tpl:3: POP_STATE is inside the prototype of g"},
		{module + "/* int g(int n)\nEND_MODULE", "m.tpl:3: this comment never ends"},
		{module + "BEGIN\nADD_VAR(\"v\", 1,5)\nEND\nEND_MODULE", `m.tpl:4: "1,5" has a comma`},
		{"\ufeff" + module + "# caf\xe9\nEND_MODULE", "m.tpl:3: this line is not UTF-8"},
		{module, "m.tpl:1: this module never ends"},
		{"NAME m\n" + module, `m.tpl:1: "NAME m" is outside a module`},
		{module + "int g(int a,\nEND_MODULE", `m.tpl:3: "int g(int a," is neither a directive nor a whole prototype`},
		{module + "EVENT(\"e\")\nEND_MODULE", "m.tpl:3: \"EVENT(\\\"e\\\")\" is neither"},
		{module + "BEGIN_INCLUDE\nEND_MODULE", "m.tpl:3: this block never ends: add END_INCLUDE"},
		{module + "BEGIN\nEND_MODULE", "m.tpl:3: this block never ends: add END"},
		{module + "BEGIN\nJUMP\nEND", `m.tpl:4: "JUMP" is not an action`},
		{module + "BEGIN\nSET_VAR(\"v\")\nEND", `write SET_VAR("name", value)`},
		{module + "BEGIN\nCALL_FUNC\nRECORD_STATE(\"s\")\nEND", "m.tpl:5: RECORD_STATE would call the function a second time"},
		{module + "BEGIN\nSET_VAR(\"v\", ret)\nEND", "m.tpl:4: the result is not known yet"},
		{module + "BEGIN\nSET_VAR(\"v\", m)\nEND\nEND_MODULE", "m.tpl:4: this is not valid C here (undefined: m)"},
	} {
		file := "m.toml"
		if strings.Contains(c[0], "BEGIN_MODULE") {
			file = "m.tpl"
		}
		if _, err := planOf(t, file, c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%q gives\n%v, not\n%s", c[0], err, c[1])
		}
	}
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		pattern, library, symbol string
		want                     bool
	}{
		{"libz.so*:deflate*", "/lib/libz.so.1", "deflateEnd", true},
		{"libz:deflate", "libz.so.1.2", "deflate", true},
		{"libz:deflate", "libzstd.so.1", "deflate", false},
		{"libz:deflate", "libz.so.1", "deflateEnd", false},
		{"/opt/lib/libz.so", "libz.so.1", "crc32", true},
		{"crc32,adler32", "libother.so", "adler32", true},
		{"libc.so.6", "libc.so.6", "_setjmp", false},
		{"libm:[!s]*", "libm.so.6", "sin", false},
		{"solve", "libx.so", "_Z5solvei", true},
		{"solve", "libx.so", "_Z6solveri", false},
		{"mesh::Grid::run", "libx.so", "_ZNK4mesh4Grid3runEv", true},
		{"libx:mesh::Grid::run", "libx.so", "_ZN4mesh4Grid3runIiEEvT_", true},
		{"libx:mesh::Grid", "libx.so", "_ZN4mesh4Grid3runEv", false},
		{"libx:mesh::*", "libx.so", "_ZN4mesh4GridC1Ev", true},
		{"libx:mesh::*::run", "libx.so", "_ZN4mesh4Grid3runEv", true},
		{"libx:mesh::*", "libx.so", "_ZN5other4mesh3runEv", false},
	} {
		r, err := patternRule(c.pattern, "")
		if err != nil {
			t.Fatal(err)
		}
		if got := r.coversLibrary(c.library, "") && r.coversFunction(r.names[len(r.names)-1], c.symbol); got != c.want {
			t.Errorf("%s on %s in %s: %v", c.pattern, c.symbol, c.library, got)
		}
	}
}

func TestASystemHeaderHasItsParts(t *testing.T) {
	plan, err := planOf(t, "m.toml", "header = \"math.h\"\n")
	if err != nil || !strings.Contains(plan, "\tFcos\t") {
		t.Errorf("cos is not in the plan (%v): %.200q", err, plan)
	}
}

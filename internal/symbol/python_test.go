package symbol

import (
	"slices"
	"testing"
)

func TestPythonOrigins(t *testing.T) {
	for _, c := range []struct {
		function, file, module string
		origin                 PythonOrigin
	}{
		{"main", "/app/train.py", "train.py", PythonUser},
		{"main", "/app/lib/threading.py", "threading.py", PythonUser},
		{"load", "/app/data/__init__.py", "data/__init__.py", PythonUser},
		{"work", "<string>", "<string>", PythonUser},
		{"<module>", "/app/bin/train.py", "train.py", PythonUser},
		{"apply", "/usr/lib/python3/dist-packages/pandas/core/frame.py", "pandas/core/frame.py", PythonPackage},
		{"get", "/venv/lib64/python3.13t/site-packages/queue.py", "queue.py", PythonPackage},
		{"loads", "/opt/conda/lib/python3.14t/json/__init__.py", "json/__init__.py", PythonStandard},
		{"_find_and_load", "<frozen importlib._bootstrap>", "importlib/_bootstrap.py", PythonStandard},
		{"<module>", "/venv/bin/black", "black", PythonStandard},
		{"<module>", "<string>", "<string>", PythonStandard},
		{"__create_fn__.<locals>.__init__", "<string>", "<string>", PythonStandard},
		{"sort", "<__array_function__ internals>", "<__array_function__ internals>", PythonStandard},
		{"__init__", "<attrs generated init app.Point>", "<attrs generated init app.Point>", PythonStandard},
		{"work", "<python-input-3>", "<python-input-3>", PythonUser},
		{"work", "<stdin>", "<stdin>", PythonUser},
		{"Thread.run", "/usr/lib/python3.9/threading.py", "threading.py", PythonWaiting},
	} {
		if module, _ := PythonModule(c.file); module != c.module || PythonOriginOf(c.function, c.file) != c.origin {
			t.Errorf("%+v: the module is %s, and the origin %d", c, module, PythonOriginOf(c.function, c.file))
		}
	}
}

func TestPythonScopes(t *testing.T) {
	const inMethod = "Index.rebuild.<locals>."
	var source string
	want := []string{""}
	for _, line := range [][2]string{
		{`class Index(Base):  # a bracket: (`, ""},
		{`    """It's text, and`, "Index."},
		{`def no_function(): \""" """`, "Index."},
		{`    @cached`, "Index."},
		{`    async def rebuild(self, mark=")",`, "Index."},
		{`):`, "Index."},
		{`        total = 1 + \`, inMethod},
		{`2`, inMethod},
		{`# a comment`, inMethod},
		{`        if total:`, inMethod},
		{`            def inner(): pass`, inMethod},
		{`    def other(self): pass`, "Index."},
		{`definitely = 1`, ""},
	} {
		source, want = source+line[0]+"\r\n", append(want, line[1])
	}
	if got := scopesByLine(source); !slices.Equal(got, want) {
		t.Errorf("the scopes are %q, not %q", got, want)
	}
}

package ingest

import (
	"cmp"
	"maps"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"holdup/internal/model"
	"holdup/internal/symbol"
)

// moduleName returns a module's file name. Its length is bounded, as each address without a symbol repeats it.
func moduleName(path string) string {
	name := filepath.Base(path)
	return name[:min(len(name), unix.NAME_MAX)]
}

// nameOfModule is what frames call the module at a path.
func (d *definitions) nameOfModule(path string) string {
	if path == d.executable {
		return d.program
	}
	return moduleName(path)
}

// programName is the name that a program was started by, such as redis-server, though that is a link to redis-check-rdb.
// It is the file's own name if the other is no file name, or if analyses know the program by its file.
func programName(p *model.ProcessFacts) string {
	file, started := moduleName(cmp.Or(p.Executable, p.Name())), moduleName(p.Name())
	isTitle := strings.ContainsAny(started, " :") || strings.HasPrefix(started, "-") || len(p.Command) > 0 && strings.HasPrefix(p.Command[0], "/proc/")
	if isTitle || symbol.IsPython(file, "") || symbol.IsSystem(file, "", "") {
		return file
	}
	return started
}

// RenamedModules maps the file names of executables to what frames call them, where that differs. It leaves out a file that
// was started by several names.
func RenamedModules(processes []*model.Process) map[string]string {
	names := map[string]string{}
	for _, p := range processes {
		file, name := moduleName(p.Executable), programName(&p.ProcessFacts)
		if known, found := names[file]; found && known != name {
			name = file
		}
		names[file] = name
	}
	maps.DeleteFunc(names, func(file, name string) bool { return file == name })
	return names
}

// isInstalled reports whether a module's path is one that a package manager would have written.
func isInstalled(path string) bool {
	inSystem := strings.HasPrefix(path, "/usr/") && !strings.HasPrefix(path, "/usr/local/") || strings.HasPrefix(path, "/lib") ||
		strings.HasPrefix(path, "/bin/") || strings.HasPrefix(path, "/sbin/")
	return inSystem || strings.Contains(path, "/site-packages/") || strings.Contains(path, "/dist-packages/")
}

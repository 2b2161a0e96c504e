package tracedir

import (
	"path/filepath"
	"strconv"
	"strings"

	"holdup/internal/format"
)

// PartialPrefix starts the names of files that are still being written, as in format.WriteWhole.
const PartialPrefix = ".partial-"

// AsidePrefix starts the names under which an earlier trace's files wait to be deleted.
const AsidePrefix = ".earlier-"

// ControlFile is the file beside the manifest that takes the requests of `holdup pause` and `holdup resume`.
const ControlFile = ".steer"

// PackedPath returns where in dir the packed form of a raw stream goes.
func PackedPath(raw, dir string) string {
	return filepath.Join(dir, format.StreamName(raw)+format.PackedSuffix)
}

// IsRawStream reports whether a file name is that of a raw stream which the probe wrote.
func IsRawStream(name string) bool {
	return filepath.Ext(name) == format.RawSuffix && isProbeStream(name)
}

func isProbeStream(name string) bool {
	_, named := streamPID(name)
	return named && (filepath.Ext(name) == format.RawSuffix || filepath.Ext(name) == format.PackedSuffix)
}

// streamPID returns the process id in a stream's name, which has the form HOST-PID-N.
func streamPID(path string) (pid int, ok bool) {
	parts := strings.Split(format.StreamName(path), "-")
	if len(parts) < 3 {
		return 0, false
	}
	pid, pidErr := strconv.Atoi(parts[len(parts)-2])
	_, imageErr := strconv.Atoi(parts[len(parts)-1])
	return pid, pidErr == nil && imageErr == nil
}

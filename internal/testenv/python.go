package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Soaking reports whether `make soak` is running the test, which may then take longer than CI has time for.
func Soaking() bool { return os.Getenv("HOLDUP_TEST_SOAK") != "" }

// DebianPython returns an interpreter that is static, stripped and not position-independent.
func DebianPython(t testing.TB) string { return Tool(t, "/usr/bin/python3", "python3") }

// CondaPython returns conda-forge's interpreter of a version, such as "3.14t".
func CondaPython(t testing.TB, version string) string {
	return filepath.Join(Conda(t, "python-"+version), "bin", "python3")
}

// EachPython runs a subtest with each interpreter. CI has three that differ in their frames and locks.
func EachPython(t *testing.T, test func(t *testing.T, python string)) {
	t.Run("debian", func(t *testing.T) { test(t, DebianPython(t)) })
	versions := []string{"3.9", "3.14t"}
	if Soaking() {
		versions = append(versions, "3.10", "3.11", "3.12", "3.13", "3.13t", "3.14")
	}
	for _, version := range versions {
		t.Run(version, func(t *testing.T) { test(t, CondaPython(t, version)) })
	}
}

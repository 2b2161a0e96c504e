// Package testenv finds the outside tools that tests need.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// Tool returns the path of a program that the Debian package provides.
func Tool(t testing.TB, program, debianPackage string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		Missing(t, program, debianPackage)
	}
	return path
}

// Missing skips the test. Under CI=true it fails it, so that no test is lost unnoticed.
func Missing(t testing.TB, what, debianPackage string) {
	t.Helper()
	stop := t.Skipf
	if os.Getenv("CI") == "true" {
		stop = t.Fatalf
	}
	stop("%s is missing: install the package %s, or run `make deps`", what, debianPackage)
}

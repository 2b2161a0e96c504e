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

// Missing is Unavailable for what a Debian package provides.
func Missing(t testing.TB, what, debianPackage string) {
	t.Helper()
	Unavailable(t, what+" is missing: install the package "+debianPackage+", or run `make deps`")
}

// Unavailable skips the test. Under CI=true it fails it, so that no test is lost unnoticed.
func Unavailable(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

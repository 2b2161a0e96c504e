package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// userCache is read before a TestMain can replace it.
var userCache, _ = os.UserCacheDir()

// Conda returns the directory of an environment that `make deps` installs from conda-forge. Without micromamba
// it cannot, so the test is then skipped even in CI.
func Conda(t testing.TB, name string) string {
	t.Helper()
	prefix := filepath.Join(userCache, "holdup-tools", name)
	if _, err := os.Stat(filepath.Join(prefix, "conda-meta")); err == nil {
		return prefix
	}
	if _, err := exec.LookPath("micromamba"); err != nil {
		t.Skipf("conda-forge's %s is missing: install micromamba and run `make deps`", name)
	}
	Missing(t, "conda-forge's "+name, name)
	return ""
}

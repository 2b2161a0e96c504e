package main

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"holdup/internal/cache"
	"holdup/internal/format"
	"holdup/internal/tracetest"
)

func TestWhatHoldupKeepsIsPrivateAndHasNoSecret(t *testing.T) {
	const secret = "hunter2-0123456789"
	prepareProbe(t)
	home := t.TempDir()
	shell := func(script string) {
		command := exec.Command("sh", "-ec", "umask 0; "+script)
		command.Dir, command.Env = home, append(os.Environ(), "API_TOKEN="+secret, "OMPI_MCA_orte_precondition_transports="+secret)
		if printed, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, printed)
		}
	}
	// The program copies the spool, and the files that last only as long as it does.
	shell(`holdup record -o trace --spool . --io --memory -- sh -c 'env true; cp -rp holdup-spool-* spool-copy; cp -rp trace trace-copy'
		export PMIX_NAMESPACE=job PMIX_RANK=0; holdup record -o job -- env true; holdup report job`)
	large := tracetest.Pad(t, smallJob(t), cache.Large)
	shell("holdup view --html /dev/null " + large)
	seen := map[string]bool{}
	for _, root := range []string{home, filepath.Join(large, format.CacheName), filepath.Join(os.Getenv("XDG_CACHE_HOME"), "holdup")} {
		must(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
			if err != nil || path == home {
				return err
			}
			// The compiler's files follow the umask, but lie in directories that nobody else can enter.
			if info.Mode().Perm()&0o077 != 0 && (filepath.Base(root) != "holdup" || path == root) {
				t.Errorf("%s has the mode %v", path, info.Mode())
			}
			if seen[filepath.Ext(path)], seen[info.Name()] = true, true; !info.Mode().IsRegular() || !strings.HasPrefix(path, home) {
				return nil
			}
			content := contentOf(t, path)
			if filepath.Ext(path) == format.PackedSuffix {
				content = output(t, "holdup", "dump", "--raw", path)
			}
			if bytes.Contains(content, []byte(secret)) {
				t.Errorf("%s has the secret", path)
			}
			return nil
		}))
	}
	for _, kind := range []string{format.RawSuffix, format.PackedSuffix, ".room", "index", ".so"} {
		if !seen[kind] {
			t.Errorf("no %s file was looked at", kind)
		}
	}
}

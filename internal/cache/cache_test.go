package cache

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"holdup/internal/format"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const stream = "job-1/0/a.raw"

func large(t *testing.T) string {
	dir := t.TempDir()
	check(t, os.MkdirAll(filepath.Join(dir, "job-1/0"), 0o700))
	check(t, os.WriteFile(filepath.Join(dir, stream), make([]byte, Large), 0o600))
	return dir
}

func put(c *Cache, text string) error {
	_, err := c.Put(context.Background(), "answer", "", func(out io.Writer) error {
		_, err := io.WriteString(out, text)
		return err
	})
	return err
}

func get(dir, variant string) string {
	file, size := Existing(dir).Get("answer", variant)
	if file == nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	text, _ := io.ReadAll(io.NewSectionReader(file, 0, size))
	return string(text)
}

func TestOnlyAFreshPrivateAndWholeFileIsUsed(t *testing.T) {
	const answer = format.CacheName + "/answer"
	write := func(name, text string) func() error {
		return func() error { return os.WriteFile(name, []byte(text), 0o600) }
	}
	overwrite := func(name string) func() error {
		return func() error {
			content, _ := os.ReadFile(name)
			content[0]++
			return errors.Join(os.WriteFile("new", content, 0o600), os.Rename("new", name))
		}
	}
	for name, test := range map[string]struct {
		change func() error
		stays  bool
	}{
		"a note beside it": {write("notes.txt", "x"), true},
		"a rank's log":     {write("job-1/0/a.log", "x"), true},
		"another stream":   {write("job-1/0/b.packed", "x"), false},
		"a new manifest":   {write(format.ManifestName, "{}"), false},
		"new totals":       {write("job-1/0/"+format.TotalsName, "{}"), false},
		"dropped chunks":   {write(format.KeptPath(stream), "x"), false},
		"recorded again":   {overwrite(stream), false},
		"damaged":          {overwrite(answer), false},
		"cut short":        {func() error { return os.Truncate(answer, 3) }, false},
		"open to others":   {func() error { return os.Chmod(format.CacheName, 0o770) }, false},
		"a link in place":  {func() error { return errors.Join(os.Rename(format.CacheName, "x"), os.Symlink("x", format.CacheName)) }, false},
		"a pipe in place":  {func() error { return errors.Join(os.Remove(answer), syscall.Mkfifo(answer, 0o600)) }, false},
		"another's file":   {func() error { return os.Chown(answer, 4321, -1) }, os.Geteuid() != 0},
		"another's folder": {func() error { return os.Chown(format.CacheName, 4321, -1) }, os.Geteuid() != 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(large(t))
			check(t, put(Of("."), "42"))
			if err := test.change(); !errors.Is(err, os.ErrPermission) { // only root can give a file away
				check(t, err)
			}
			if got := get(".", ""); got != map[bool]string{true: "42"}[test.stays] {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestACacheServesOneVariantOfOneCopy(t *testing.T) {
	dir, other := large(t), large(t)
	check(t, put(Of(dir), "42"))
	check(t, os.CopyFS(filepath.Join(other, format.CacheName), os.DirFS(filepath.Join(dir, format.CacheName))))
	check(t, os.Chmod(filepath.Join(other, format.CacheName), 0o700))
	if own, variant, copied := get(dir, ""), get(dir, "8 cores"), get(other, ""); own != "42" || variant != "" || copied != "" {
		t.Errorf("got %q, %q and %q", own, variant, copied)
	}
}

func TestSmallRunningAndChangingTracesStoreNothing(t *testing.T) {
	dir := large(t)
	c := Of(dir)
	file, err := os.OpenFile(filepath.Join(dir, stream), os.O_RDWR, 0)
	check(t, err)
	check(t, syscall.Flock(int(file.Fd()), syscall.LOCK_SH))
	running := Of(dir)
	check(t, errors.Join(file.Truncate(Large-1), file.Close()))
	if err := put(c, "42"); !errors.Is(err, errChanged) || running != nil || Of(dir) != nil {
		t.Errorf("a changed trace gives %v, a running one %v and a small one %v", err, running, Of(dir))
	}
	if _, err := os.Stat(c.Path()); err == nil {
		t.Error("the cache exists")
	}
}

func TestOneWriterAtATimeLeavesAWholeFileOrNone(t *testing.T) {
	dir := large(t)
	c := Of(dir)
	ctx, interrupt := context.WithCancel(context.Background())
	_, err := c.Put(ctx, "answer", "", func(out io.Writer) error {
		if err := put(Of(dir), "second"); !errors.Is(err, errBusy) {
			t.Errorf("a second writer gets %v", err)
		}
		_, err := io.WriteString(out, "half")
		interrupt()
		return err
	})
	if left, _ := os.ReadDir(c.Path()); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("an interrupted writer gets %v, and leaves %v", err, left)
	}
	check(t, os.WriteFile(filepath.Join(c.Path(), "answer.partial"), make([]byte, 999), 0o600))
	check(t, put(c, "42"))
	if left, _ := os.ReadDir(c.Path()); get(dir, "") != "42" || len(left) != 1 {
		t.Errorf("after a killed writer, got %q and %v", get(dir, ""), left)
	}
}

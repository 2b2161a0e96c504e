package probebuild

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"holdup/include"
)

// IncludeDir returns a directory in the cache that holds the files of holdup's API.
func IncludeDir() (string, error) {
	var contents []string
	_ = fs.WalkDir(include.Files, ".", func(path string, _ fs.DirEntry, _ error) error {
		content, _ := include.Files.ReadFile(path) // a directory has none
		contents = append(contents, path, string(content))
		return nil
	})
	key, dir := "include-"+hashKey(contents...), ""
	err := fs.WalkDir(include.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, _ := include.Files.ReadFile(name) // it is embedded
		path, err := ensure(filepath.Join(key, filepath.Dir(name)), entry.Name(), func(dir string) error {
			if err := os.WriteFile(filepath.Join(dir, entry.Name()), content, 0o600); err != nil {
				return unwritableError{err}
			}
			return nil
		})
		if filepath.Dir(name) == "." {
			dir = filepath.Dir(path)
		}
		return err
	})
	if err != nil {
		return "", fmt.Errorf("cannot store holdup's headers: %w", err)
	}
	return dir, nil
}

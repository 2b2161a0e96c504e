package format

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
)

// A trace may come from anyone, so no link in it is followed, and no pipe or device is opened.

// ErrLink is the cause of an error about a symbolic link.
var ErrLink = errors.New("is a symbolic link, which is not followed within a trace; if you trust it, copy the trace with `cp -rL`")

func refuseLink(path string, mode fs.FileMode) error {
	if mode&fs.ModeSymlink != 0 {
		return fmt.Errorf("%s %w", path, ErrLink)
	}
	return nil
}

// ownLinks is a directory whose links this process has made itself, or nil.
var ownLinks atomic.Pointer[string]

// FollowLinksIn makes an exception for a private directory of this process, which is no part of any stored trace.
func FollowLinksIn(dir string) { ownLinks.Store(&dir) }

// noFollow returns the flag that keeps open from following a link at path.
func noFollow(path string) int {
	if dir := ownLinks.Load(); dir != nil && filepath.Dir(path) == *dir {
		return 0
	}
	return syscall.O_NOFOLLOW
}

// OpenRegular opens one of a trace's files. It looks first, because opening a device can have effects, and again
// afterwards, because the path may have changed in between.
func OpenRegular(path string) (*os.File, fs.FileInfo, error) {
	judge := func(info fs.FileInfo, err error) error {
		if err != nil || info.Mode().IsRegular() {
			return err
		} else if err := refuseLink(path, info.Mode()); err != nil {
			return err
		}
		return fmt.Errorf("%s is not a regular file", path)
	}
	look := os.Lstat
	if noFollow(path) == 0 {
		look = os.Stat
	}
	if err := judge(look(path)); err != nil {
		return nil, nil, err
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|noFollow(path)|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err = judge(info, err); err != nil {
		_ = file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

// IsOwn reports whether a file belongs to this user.
func IsOwn(info fs.FileInfo) bool { return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() }

func readJSON(path string, into any) error {
	file, _, err := OpenRegular(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return json.NewDecoder(io.LimitReader(file, maxJSON)).Decode(into)
}

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// census counts the events of a trace that holdup wrote.
type census struct {
	byKind map[format.Kind]int
	// lockWaits are the begin events of waits for a lock.
	lockWaits int
}

func (c *census) lockEvents() int {
	return c.lockWaits + c.byKind[format.KindRelease] + c.byKind[format.KindHold]
}

// covers fails if there are too few events for so many units of work.
func (c *census) covers(perUnit map[format.Kind]int, units int) error {
	for kind, count := range perUnit {
		if c.byKind[kind] < count*units {
			return fmt.Errorf("its trace holds %d of at least %d %v events", c.byKind[kind], count*units, kind)
		}
	}
	return nil
}

// countEvents fails unless the trace is whole.
func countEvents(dir string) (*census, error) {
	paths, err := format.Streams(dir)
	if err != nil {
		return nil, err
	}
	c := &census{byKind: map[format.Kind]int{}}
	for _, path := range paths {
		if err := c.addStream(path); err != nil {
			return nil, err
		}
	}
	switch {
	case c.byKind[format.KindStart] == 0:
		return nil, errors.New("its trace holds no thread")
	case c.byKind[format.KindGaveUp]+c.byKind[format.KindStop] > 0:
		return nil, errors.New("the probe left part of the run untraced")
	}
	return c, nil
}

func (c *census) addStream(path string) error {
	stream, err := format.OpenStream(path)
	if err != nil {
		return err
	}
	defer stream.Close()
	stream.Definitions(func(event *format.Event) { c.byKind[event.Kind]++ })
	stream.Events(func(_ uint32, event *format.Event) {
		c.byKind[event.Kind]++
		if event.Kind == format.KindBegin && event.Begin().Kind.Rule() == spec.Lock {
			c.lockWaits++
		}
	})
	if len(stream.Damage) > 0 {
		return fmt.Errorf("its trace is damaged: %s", strings.Join(stream.Damage, "; "))
	}
	return nil
}

func treeSize(dir string) (size int64, err error) {
	err = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			size += info.Size()
		}
		return err
	})
	return size, err
}

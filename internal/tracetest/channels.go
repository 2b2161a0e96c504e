package tracetest

import (
	"strings"

	"github.com/cespare/xxhash/v2"

	"holdup/internal/format"
	"holdup/internal/format/spec"
)

// ForSpace ends the name of the channel on which another one's writers wait.
const ForSpace = " (space)"

// Channel makes a name stand for a channel in the thread's process. It is the same channel in every process.
func (t *Thread) Channel(sort spec.ChannelSort, names ...string) *Thread {
	for _, name := range names {
		plain, forSpace := strings.CutSuffix(name, ForSpace)
		key := xxhash.Sum64String(plain) << 1
		if forSpace {
			key++
		}
		id, _ := t.process.id("object " + name)
		t.process.define(format.Channel{ID: id, Key: key, Sort: uint64(sort), Name: plain}.At(0))
	}
	return t
}

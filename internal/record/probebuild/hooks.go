package probebuild

import (
	"debug/elf"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

const (
	wrapPrefix = "__wrap_"
	realPrefix = "__real_"
	hookPrefix = "hook_for_"
)

// unhooked are the exports that the static probe goes without.
var unhooked = []string{
	// glibc warns about these in a static link, even if the program never calls them.
	"getaddrinfo", "getaddrinfo_a",
	// A static libc's fork calls this one, and the child would start twice.
	"_Fork",
	// A runtime looks for this one, and would prefer the executable's to that of the preloaded probe.
	"ompt_start_tool",
}

// hooks are the functions that the static probe deals with.
type hooks struct {
	// wrappers holds each wrapper's symbol, which may have a version, by the name of its function.
	wrappers map[string]string
	// called are the functions that it needs but does not wrap.
	called []string
}

func (h hooks) wrapped() []string { return slices.Sorted(maps.Keys(h.wrappers)) }

// readHooks finds the hooks of an object whose wrappers are its exports.
func readHooks(path string) (hooks, error) {
	symbols, err := readSymbols(path)
	if err != nil {
		return hooks{}, err
	}
	h := hooks{wrappers: map[string]string{}}
	for _, symbol := range symbols {
		name, version, _ := strings.Cut(symbol.Name, "@")
		exported := symbol.Section != elf.SHN_UNDEF && elf.ST_VISIBILITY(symbol.Other) == elf.STV_DEFAULT &&
			elf.ST_BIND(symbol.Info) != elf.STB_LOCAL && elf.ST_TYPE(symbol.Info) == elf.STT_FUNC && !strings.HasPrefix(name, "holdup_")
		if !exported || slices.Contains(unhooked, name) {
			continue
		}
		// An archive holds only the default version. A function that has none is the same in all.
		if chosen := h.wrappers[name]; chosen == "" || version == "" || (version[0] == '@' && chosen != name) {
			h.wrappers[name] = symbol.Name
		}
	}
	for _, name := range withPrefix(symbols, realPrefix) {
		if h.wrappers[name] == "" && !slices.Contains(unhooked, name) {
			h.called = append(h.called, name)
		}
	}
	return h, nil
}

// list returns the text of the header that probe/linked/hooks.c includes.
func (h hooks) list() string {
	var list strings.Builder
	for _, name := range h.wrapped() {
		version := "NULL"
		if at := strings.LastIndex(h.wrappers[name], "@"); at >= 0 {
			version = strconv.Quote(h.wrappers[name][at+1:])
		}
		fmt.Fprintf(&list, "WRAPPED(%s, %s)\n", name, version)
	}
	for _, name := range h.called {
		fmt.Fprintf(&list, "CALLED(%s)\n", name)
	}
	return list.String()
}

func readSymbols(path string) ([]elf.Symbol, error) {
	object, err := elf.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w: remove it", path, err)
	}
	defer func() { _ = object.Close() }()
	symbols, err := object.Symbols()
	if err != nil {
		return nil, fmt.Errorf("cannot read the symbols of %s: %w: remove it", path, err)
	}
	return symbols, nil
}

// withPrefix returns, in order, the rest of each name that starts with prefix.
func withPrefix(symbols []elf.Symbol, prefix string) []string {
	var names []string
	for _, symbol := range symbols {
		if name, found := strings.CutPrefix(symbol.Name, prefix); found {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

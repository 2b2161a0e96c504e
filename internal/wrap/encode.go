package wrap

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// longestPlan leaves room within the kernel's limit on one environment variable, 128 KiB.
const longestPlan = 120 << 10

// addressQueries are wrapped without being recorded, so that the probe can answer for its stubs' addresses.
var addressQueries = rule{selection: selection{
	libraries: []string{"libc.so*", "libdl.so*"},
	names:     []name{{symbols: []string{"dladdr", "dladdr1"}}},
}}

// encoder writes the plan for probe/wrap/plan.c: words between tabs, each a letter and its text. Numbers are in hex.
//
//	R stack bytes: starts a rule      L library  F function  X excluded function (before any rule: refused)
//	G the region's name               K role  O object  S success  W wakes  T timed  P process-shared
//	B, A kind: starts an action before or after the call      N its label  V its value  C its counter
type encoder struct {
	words    []string
	counters []string
}

func encode(rules []rule) (string, error) {
	var e encoder
	e.put('X', refused...)
	for _, r := range append(slices.Clip(rules), addressQueries) {
		e.rule(r)
	}
	plan := strings.Join(e.words, "\t")
	if len(plan) > longestPlan {
		return "", fmt.Errorf("--wrap and the modules describe too much for the environment (%d KiB of %d): "+
			"use patterns for long lists, and record fewer arguments", len(plan)>>10, longestPlan>>10)
	}
	return plan, nil
}

func (e *encoder) put(letter byte, texts ...string) {
	for _, text := range texts {
		e.words = append(e.words, string(letter)+strings.Map(blankControl, text))
	}
}

func blankControl(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}

func (e *encoder) number(letter byte, number int) { e.put(letter, fmt.Sprintf("%x", number)) }

func (e *encoder) flag(letter byte, set bool) {
	if set {
		e.put(letter, "")
	}
}

func (e *encoder) rule(r rule) {
	const copyUnit = 16
	e.number('R', (r.stackBytes+copyUnit-1)/copyUnit*copyUnit)
	e.put('L', r.libraries...)
	e.put('X', r.exclusions...)
	for _, n := range r.names {
		e.put('F', n.symbols...)
	}
	if r.region {
		e.put('G', r.regionName)
	}
	if r.role != noRole {
		e.role(r)
	}
	for _, a := range r.actions {
		e.action(a)
	}
}

func (e *encoder) role(r rule) {
	e.number('K', int(r.role))
	e.put('O', r.object.Code)
	if r.success != nil {
		e.put('S', r.success.Code)
	}
	if !r.wakesAll {
		e.number('W', 1)
	}
	e.flag('T', r.timed)
	e.flag('P', r.shared)
}

func (e *encoder) action(a action) {
	when, kind := byte('B'), int(a.kind)
	if a.after {
		when = 'A'
	}
	if a.kind == recordValue {
		kind += int(a.value.Kind)
	}
	e.number(when, kind)
	if a.label != "" {
		e.put('N', a.label)
	}
	if a.value != nil {
		e.put('V', a.value.Code)
	}
	if a.kind == setCounter || a.kind == addToCounter {
		if !slices.Contains(e.counters, a.label) {
			e.counters = append(e.counters, a.label)
		}
		e.number('C', slices.Index(e.counters, a.label))
	}
}

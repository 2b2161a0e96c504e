// Package examples embeds the program that `holdup demo` traces.
package examples

import _ "embed"

// Tiles is the source of a map renderer whose cache is locked while it computes.
//
//go:embed tiles/tiles.c
var Tiles []byte

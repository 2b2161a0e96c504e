// Package extrae embeds what a program needs to be built against Extrae's API without Extrae.
package extrae

import "embed"

// Files is laid out like an installation: include/ has the headers and the Fortran module's source, and
// lib/ the source of the stand-in library.
//
//go:embed include lib
var Files embed.FS

// Package include embeds the sources of holdup's own API, and of its stand-in for EZTrace's.
package include

import "embed"

// The paths within Files that a build names.
const (
	FortranModule  = "fortran/holdup.f90"
	EZTraceFolder  = "eztrace"
	EZTraceFortran = "fortran/eztrace.f90"
)

// Files are what users compile with their programs.
//
//go:embed holdup.h fortran eztrace
var Files embed.FS

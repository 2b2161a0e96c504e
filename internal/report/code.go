package report

import (
	"fmt"
	"path/filepath"

	"holdup/internal/symbol"
)

// Place is the file and line, or else the nearest named caller, or else the module.
func (c Code) Place() string {
	switch {
	case c.File != "" && c.Line > 0:
		return fmt.Sprintf("%s:%d", filepath.Base(c.File), c.Line)
	case c.Caller != "":
		return "under " + c.Caller
	case symbol.Unnamed(c.Function):
		return ""
	}
	return c.Module
}

func (c Code) String() string {
	if place := c.Place(); place != "" {
		return c.Function + ", " + place
	}
	return c.Function
}

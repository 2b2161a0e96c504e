package export

import "strings"

// Plain replaces each NUL and all invalid UTF-8 in a name by U+FFFD, for formats whose strings can hold neither.
func Plain(name string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(name, "\x00", "\ufffd"), "\ufffd")
}

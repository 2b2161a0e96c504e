package wrap

import (
	"regexp"
	"strings"
)

// linePiece finds what gives a line of a .tpl file its structure: the start of a comment, or a semicolon. It also finds
// strings and characters, inside which those mean nothing.
var linePiece = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'|#|//|/\*|;`)

// lineReader reads a .tpl file by statements. One ends with its line or at a semicolon, and has no comments.
type lineReader struct {
	lines []string
	// line is the number of the last one that was read, and rest what is left of it.
	line int
	rest string
	// openComment is the line of a /* that has not ended yet, or 0.
	openComment int
}

// next returns the next statement that is not blank, or "" at the end.
func (r *lineReader) next() string {
	for r.rest != "" || r.line < len(r.lines) {
		if r.rest == "" {
			r.rest = r.lines[r.line]
			r.line++
		}
		if statement := strings.TrimSpace(r.cutStatement()); statement != "" {
			return statement
		}
	}
	return ""
}

// cutStatement takes one statement off the rest of the line.
func (r *lineReader) cutStatement() string {
	var statement strings.Builder
	for r.rest != "" {
		if r.openComment != 0 {
			var ended bool
			if _, r.rest, ended = strings.Cut(r.rest, "*/"); ended {
				r.openComment = 0
			}
			continue
		}
		at := linePiece.FindStringIndex(r.rest)
		if at == nil {
			at = []int{len(r.rest), len(r.rest)}
		}
		piece := r.rest[at[0]:at[1]]
		statement.WriteString(r.rest[:at[0]])
		r.rest = r.rest[at[1]:]
		switch piece {
		case ";":
			return statement.String()
		case "#", "//":
			r.rest = ""
		case "/*":
			r.openComment = r.line
			statement.WriteByte(' ')
		default:
			statement.WriteString(piece)
		}
	}
	return statement.String()
}

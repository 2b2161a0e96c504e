// Package human writes numbers and outside text for people to read.
package human

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Seconds writes a time with about three digits, in the unit that suits it.
func Seconds(seconds float64) string {
	value, unit := seconds, "s"
	switch {
	case seconds == 0:
		return "0"
	case seconds < 0.9995e-6:
		return fmt.Sprintf("%.0f ns", seconds*1e9)
	case seconds < 0.9995e-3:
		value, unit = seconds*1e6, "µs"
	case seconds < 0.9995:
		value, unit = seconds*1e3, "ms"
	}
	switch {
	case value < 9.995:
		return fmt.Sprintf("%.2f %s", value, unit)
	case value < 99.95:
		return fmt.Sprintf("%.1f %s", value, unit)
	}
	return Count(int(value+0.5)) + " " + unit
}

// Percent writes a share of 1. It rounds nothing to none or all of it.
func Percent(share float64) string {
	switch {
	case share > 0 && share < 0.005:
		return "<1%"
	case share >= 0.995 && share < 0.9995:
		return ">99%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// Count writes a number with commas between the thousands.
func Count(count int) string {
	digits := strconv.Itoa(count)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Plural writes a count with its noun.
func Plural(count int, noun string) string {
	switch {
	case count == 1:
	case strings.HasSuffix(noun, "s"), strings.HasSuffix(noun, "x"), strings.HasSuffix(noun, "ch"):
		noun += "es"
	default:
		noun += "s"
	}
	return Count(count) + " " + noun
}

// Plain escapes what a terminal would obey, so that text from a trace stays text.
func Plain(text string) string {
	var plain strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			plain.WriteRune(r)
		} else {
			plain.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return plain.String()
}

// PlainLines is Plain for a message that has lines and tabs of its own.
func PlainLines(text string) string { return withinLine.ReplaceAllStringFunc(text, Plain) }

var withinLine = regexp.MustCompile(`[^\n\t]+`)

// ShellWord quotes text as one word of a command that the reader may paste.
func ShellWord(text string) string {
	if harmless, _ := regexp.MatchString(`^[\w@%+=:,./-]+$`, text); harmless {
		return text
	}
	if utf8.ValidString(text) && Plain(text) == text {
		return "'" + outsideQuotes.Replace(text) + "'"
	}
	var escaped strings.Builder
	for _, b := range []byte(text) {
		if b == ' ' || b < utf8.RuneSelf && unicode.In(rune(b), unicode.Letter, unicode.Digit) {
			escaped.WriteByte(b)
		} else {
			fmt.Fprintf(&escaped, `\%03o`, b)
		}
	}
	return "$'" + escaped.String() + "'"
}

// ShellLine quotes words as a command that the reader may paste.
func ShellLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = ShellWord(word)
	}
	return strings.Join(quoted, " ")
}

// outsideQuotes has what single quotes do not protect in every shell: fish reads \ in them, and csh reads !.
var outsideQuotes = strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`, `!`, `'\!'`)

// WithArticle puts "a" or "an" before a noun.
func WithArticle(noun string) string {
	if strings.IndexAny(noun, "aeiou") == 0 && !strings.HasPrefix(noun, "one") {
		return "an " + noun
	}
	return "a " + noun
}

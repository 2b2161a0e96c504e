package human

import (
	"fmt"
	"strings"
)

// Ranges writes sorted numbers as "0-3,7", and cuts the list after so many ranges.
func Ranges(numbers []int, most int) string {
	var parts []string
	for first, next := 0, 1; next <= len(numbers); next++ {
		if next < len(numbers) && numbers[next] == numbers[next-1]+1 {
			continue
		}
		if len(parts) == most {
			return strings.Join(parts, ",") + ",…"
		}
		part := fmt.Sprint(numbers[first])
		if next-first > 1 {
			part += fmt.Sprint("-", numbers[next-1])
		}
		parts, first = append(parts, part), next
	}
	return strings.Join(parts, ",")
}

// Ranks names sorted ranks within a sentence.
func Ranks(ranks []int) string {
	const most = 4
	text := Ranges(ranks, most)
	switch {
	case len(ranks) == 1:
		return "rank " + text
	case strings.HasSuffix(text, "…"):
		return fmt.Sprintf("%s (%s)", Plural(len(ranks), "rank"), text)
	}
	return "ranks " + text
}

package report

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// longestCommand is about how many characters ShortCommand leaves.
const longestCommand = 64

// shellWord matches one word of a command line, with its quotes.
var shellWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\\.|'[^']*'|\S)+`) })

// ShortCommand cuts the middle out of a long command. Its program comes first, and its files mostly last. What says most
// about a script, as in sh -c '...', is how it begins.
func ShortCommand(line string) string {
	if utf8.RuneCountInString(line) <= longestCommand {
		return line
	}
	words := shellWord().FindAllString(line, -1)
	if len(words) == 0 {
		return ""
	}
	head, tail := filepath.Base(words[0]), ""
	if len(words) > 2 && strings.HasPrefix(words[1], "-") && strings.HasSuffix(words[1], "c") && isQuoted(words[2]) {
		if head += " " + words[1] + " "; len(words) > 3 {
			tail = " …"
		}
		return head + cutMiddle(words[2], max(longestCommand-utf8.RuneCountInString(head+tail), longestCommand/2)) + tail
	}
	for _, word := range slices.Backward(words[1:]) {
		switch runes := []rune(word); {
		case utf8.RuneCountInString(head+tail)+len(runes)+3 <= longestCommand:
			tail = " " + word + tail
		case tail != "":
			return head + " …" + tail
		case isQuoted(word):
			return head + " … " + cutMiddle(word, longestCommand/2)
		default:
			return head + " …" + string(runes[max(0, len(runes)-longestCommand/2):])
		}
	}
	return head + tail
}

func isQuoted(word string) bool { return strings.HasSuffix(word, "'") }

// cutMiddle leaves a text at most so many characters. It keeps more of the start than of the end, and cuts at spaces if it can.
func cutMiddle(text string, room int) string {
	runes := []rune(text)
	if len(runes) <= room {
		return text
	}
	front, back := string(runes[:room*2/3]), string(runes[len(runes)-(room/3-1):])
	if at := strings.LastIndexByte(front, ' '); at >= 0 {
		front = front[:at+1]
	}
	if at := strings.IndexByte(back, ' '); at >= 0 {
		back = back[at:]
	}
	return front + "…" + back
}

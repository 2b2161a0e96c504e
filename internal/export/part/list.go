package part

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"holdup/internal/model"
)

// List is a flag's value. It takes numbers, ranges and perhaps names, and may be given more than once.
type List struct {
	items      []listItem
	takesNames bool
}

type listItem struct {
	text        string
	first, last int
	isName      bool
}

func (i listItem) has(number int) bool { return i.first <= number && number <= i.last }

// Set adds to the list.
func (l *List) Set(value string) error {
	dash := regexp.MustCompile(`(\d)\s*(?:-|–|\.\.\.?|:)\s*`)
	numbers := regexp.MustCompile(`^(\d{1,9})(-(\d{0,9}))?$`)
	before := len(l.items)
	for text := range strings.SplitSeq(strings.Trim(value, "[] "), ",") {
		words := strings.Fields(dash.ReplaceAllString(text, "$1-"))
		if slices.ContainsFunc(words, func(word string) bool { return !numbers.MatchString(word) }) {
			if !l.takesNames {
				return fmt.Errorf("%q is no number or range; write a list as in 0-3,8", strings.TrimSpace(text))
			}
			l.items = append(l.items, listItem{text: strings.TrimSpace(text), isName: true})
			words = nil
		}
		for _, word := range words {
			item := rangeOf(numbers.FindStringSubmatch(word))
			if item.last < item.first {
				return fmt.Errorf("%s runs backwards; write %d-%d", word, item.last, item.first)
			}
			l.items = append(l.items, item)
		}
	}
	if len(l.items) == before {
		return errors.New("the list is empty; write one as in 1-3,8")
	}
	return nil
}

// rangeOf makes an item from a match of a number or range: the whole text, the first number, the dash with what follows it,
// and the last number.
func rangeOf(parts []string) listItem {
	item := listItem{text: parts[0]}
	item.first, _ = strconv.Atoi(parts[1])
	item.last, _ = strconv.Atoi(parts[3])
	switch parts[2] {
	case "":
		item.last = item.first
	case "-":
		item.last = math.MaxInt
	}
	return item
}

// keep returns the threads that an item matches, or all if there is none. Each item must match some thread.
func (l *List) keep(threads []*model.Thread, matches func(listItem, *model.Thread) bool) ([]*model.Thread, error) {
	if len(l.items) == 0 {
		return threads, nil
	}
	for _, item := range l.items {
		if !slices.ContainsFunc(threads, func(thread *model.Thread) bool { return matches(item, thread) }) {
			return nil, fmt.Errorf("%q is no", item.text)
		}
	}
	return slices.DeleteFunc(slices.Clone(threads), func(thread *model.Thread) bool {
		return !slices.ContainsFunc(l.items, func(item listItem) bool { return matches(item, thread) })
	}), nil
}

func (*List) String() string { return "" }

// Type names the value in the help.
func (*List) Type() string { return "list" }

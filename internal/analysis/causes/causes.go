// Package causes groups lost time into the things that a user would fix.
//
// Blame charges time to whole stacks. Summed by their innermost functions, a slow routine with thirty small callees
// makes thirty small rows, and none of them leads. So this package walks down the tree of lost time, from each command
// through its calls. A step becomes a cause of its own if it has two thirds of the loss of the step above, or a tenth of
// all loss. What no such step takes stays with the step above.
//
// A step is looked for at any depth below, and not only among the direct callees. That keeps a function whole even if it
// is called from many places, or if some of its stacks were cut short.
package causes

import (
	"cmp"
	"slices"

	"holdup/internal/model"
)

// The shares that make a step a cause: of the step above, and of all loss.
const (
	ofParent = 2.0 / 3
	ofAll    = 0.1
	// ofWhole is the share of a Whole family's loss that the step has which names it.
	ofWhole = 0.8
)

// Loss is the time that one stack lost for one reason.
type Loss struct {
	Stack model.StackID
	Lost  float64
	// Family says which losses may be in one cause. Each family has a tree of its own.
	Family Family
}

// Family is a sort of loss that has one sort of fix.
type Family struct {
	Name string
	// ByCommand says that a command can be the cause by itself, as when its parent waits for it.
	ByCommand bool
	// Whole says that one fix mends all of it, so that it is one cause, at the innermost step with nearly all its loss.
	Whole bool
}

// Cause is a step of the tree, with all below it that is no cause of its own.
type Cause struct {
	Step
	Lost float64
	// Losses are the places, in the list that Find got, of those that it has.
	Losses []int
	// Apart are the causes that lie right below it.
	Apart []*Cause

	tree *tree
}

// tree has the causes of one family.
type tree struct {
	*Paths
	Family
	root   node
	byStep map[stepID]*Cause
	// found remembers the cause of each stack that Covers was asked about.
	found map[model.StackID]*Cause
}

// node is a cause at one place in a tree. A stack belongs to the first of its children that the stack passes through.
type node struct {
	step     stepID
	cause    *Cause
	children []*node
}

// item is the losses of one stack, with the part of its path that lies below the node being divided.
type item struct {
	path   []stepID
	lost   float64
	losses []int
}

// finder divides the nodes. sums and marks are indexed by stepID, and serve one search after another.
type finder struct {
	*Paths
	total, least float64
	causes       []*Cause
	sums         []float64
	marks        []*item
}

// Find returns the causes that lost more than least, the largest first.
func Find(trace *model.Trace, losses []Loss, least float64) []*Cause {
	f := &finder{Paths: NewPaths(trace), least: least}
	f.findOpaque(losses)
	var families []Family
	byFamily := map[Family][]int{}
	for place, loss := range losses {
		if loss.Lost <= 0 {
			continue
		}
		if byFamily[loss.Family] == nil {
			families = append(families, loss.Family)
		}
		byFamily[loss.Family] = append(byFamily[loss.Family], place)
		f.total += loss.Lost
	}
	for _, family := range families {
		t := &tree{Paths: f.Paths, Family: family, byStep: map[stepID]*Cause{}, found: map[model.StackID]*Cause{}}
		if items := f.itemsOf(t, losses, byFamily[family]); family.Whole {
			f.keepWhole(t, items)
		} else {
			f.divide(t, &t.root, items)
		}
	}
	isSmall := func(c *Cause) bool { return c.Lost <= least }
	for _, cause := range f.causes {
		cause.Apart = slices.DeleteFunc(cause.Apart, isSmall)
	}
	causes := slices.DeleteFunc(f.causes, isSmall)
	slices.SortStableFunc(causes, func(a, b *Cause) int { return cmp.Compare(b.Lost, a.Lost) })
	return causes
}

func (f *finder) itemsOf(t *tree, losses []Loss, places []int) (items []*item) {
	byStack := map[model.StackID]*item{}
	var path []stepID
	for _, place := range places {
		loss := &losses[place]
		it := byStack[loss.Stack]
		if it == nil {
			path = f.of(loss.Stack, t.ByCommand, path[:0])
			it = &item{path: slices.Clone(path)}
			byStack[loss.Stack] = it
			items = append(items, it)
		}
		it.lost += loss.Lost
		it.losses = append(it.losses, place)
	}
	f.sums = make([]float64, len(f.steps))
	f.marks = make([]*item, len(f.steps))
	return items
}

// divide splits the causes below a node off its items, and leaves the rest with the node. The root is no cause, and
// a command whose functions are known is a poor one, so these give away all that is not too small.
func (f *finder) divide(t *tree, n *node, items []*item) {
	const rounding = 1 - 1e-9
	var own float64
	for _, it := range items {
		own += it.lost
	}
	enough := min(own*ofParent, f.total*ofAll) * rounding
	if n.cause == nil || n.cause.Command != 0 && f.showsFunctions(n.cause.Command) {
		enough = 0
	}
	for len(items) > 0 {
		step, lost := f.heaviest(items)
		if lost < enough || lost <= f.least {
			break
		}
		var below []*item
		below, items = splitAt(items, step)
		child := &node{step: step, cause: f.causeAt(t, step)}
		n.children = append(n.children, child)
		if n.cause != nil && n.cause != child.cause && !slices.Contains(n.cause.Apart, child.cause) {
			n.cause.Apart = append(n.cause.Apart, child.cause)
		}
		f.divide(t, child, below)
	}
	for _, it := range items {
		if n.cause != nil {
			n.cause.Lost += it.lost
			n.cause.Losses = append(n.cause.Losses, it.losses...)
		}
	}
}

// splitAt takes the items that pass through a step out of a list, and cuts their paths to what lies below the step.
func splitAt(items []*item, step stepID) (below, others []*item) {
	others = slices.DeleteFunc(items, func(it *item) bool {
		at := slices.Index(it.path, step)
		if at >= 0 {
			it.path = it.path[at+1:]
			below = append(below, it)
		}
		return at >= 0
	})
	return below, others
}

// keepWhole makes one cause of all items. A few of its losses may lie outside its step, and so not be covered.
func (f *finder) keepWhole(t *tree, items []*item) {
	var whole Cause
	for _, it := range items {
		whole.Lost += it.lost
		whole.Losses = append(whole.Losses, it.losses...)
	}
	var named stepID
	for step, lost := f.heaviest(items); step != 0 && (named == 0 || lost >= whole.Lost*ofWhole); step, lost = f.heaviest(items) {
		named = step
		items, _ = splitAt(items, step)
	}
	if named != 0 {
		cause := f.causeAt(t, named)
		cause.Lost, cause.Losses = whole.Lost, whole.Losses
		t.root.children = []*node{{step: named, cause: cause}}
	}
}

// causeAt returns a step's cause. It is the same wherever the step is met in one tree.
func (f *finder) causeAt(t *tree, step stepID) *Cause {
	if t.byStep[step] == nil {
		t.byStep[step] = &Cause{Step: f.steps[step], tree: t}
		f.causes = append(f.causes, t.byStep[step])
	}
	return t.byStep[step]
}

// heaviest finds the step that most of the items' loss passes through. Of steps that have the very same stacks, it takes
// the innermost, since the others would be left with nothing.
func (f *finder) heaviest(items []*item) (best stepID, lost float64) {
	clear(f.sums)
	clear(f.marks)
	for _, it := range items {
		for _, step := range it.path {
			if f.marks[step] != it { // A recursive function counts once.
				f.marks[step] = it
				f.sums[step] += it.lost
			}
		}
	}
	lost = slices.Max(f.sums)
	for _, it := range items {
		for _, step := range slices.Backward(it.path) {
			if f.sums[step] == lost {
				return step, lost
			}
		}
	}
	return 0, 0
}

// Covers reports whether a stack's time would belong to the cause, if it lost any in the cause's family. The causes of
// one Find serve one goroutine at a time.
func (c *Cause) Covers(stack model.StackID) bool {
	t := c.tree
	found, known := t.found[stack]
	if !known {
		found = t.root.causeOf(t.of(stack, t.ByCommand, nil))
		t.found[stack] = found
	}
	return found == c
}

func (n *node) causeOf(path []stepID) *Cause {
	for _, child := range n.children {
		if at := slices.Index(path, child.step); at >= 0 {
			return child.causeOf(path[at+1:])
		}
	}
	return n.cause
}

// Family returns that of the cause's losses.
func (c *Cause) Family() Family { return c.tree.Family }

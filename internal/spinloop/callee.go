package spinloop

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"holdup/internal/machinecode"
)

// effect is a set of the things that a function does, apart from using its own stack.
type effect uint16

const (
	loads     effect = 1 << iota
	pauses           // executes a pause instruction
	yields           // gives up the core
	tellsTime        // returns the time, or another value that differs from call to call
	fillsTime        // stores the time through its arguments
	attempts         // tries to take a lock, and returns whether it could
	compares         // is a compare-and-swap, whose last argument that counts is the expected value
	aborts           // never returns
	opaque           // anything else
)

// callee is what a loop needs to know of a function that it calls.
type callee struct {
	effects effect
	// arity is how many of the argument registers it uses.
	arity int
}

func (c callee) has(effects effect) bool { return c.effects&effects != 0 }

type knownFunction struct {
	names *regexp.Regexp
	callee
}

// knownFunctions has those whose code is in another module, or is too involved when it is not optimised. Names are as
// reports show them.
var knownFunctions = sync.OnceValue(func() []knownFunction {
	named := func(effects effect, arity int, names ...string) knownFunction {
		return knownFunction{regexp.MustCompile(`^(` + strings.Join(names, "|") + `)$`), callee{effects, arity}}
	}
	const atomic = `<?(std::(__\w+::)?_*(atomic|cxx_atomic)|core::sync::atomic::)[^ ]*`
	return []knownFunction{
		named(pauses, 0, `core::hint::spin_loop`, `core::core_arch::.*::(_mm_pause|__isb|__yield)`),
		named(yields, 0, `(__)?sched_yield|pthread_yield|thrd_yield`, `std::(\w+::)*yield(_now)?`),
		named(fillsTime, 2, `(__)?(clock_gettime|gettimeofday)(64)?`, `timespec_get`),
		named(tellsTime, 0, `time|clock|omp_get_wtime_?|P?MPI_Wtime`, `std::chrono::.*::now`, `<?std::time::\w+>?::(now|elapsed)`,
			`.*core::(ops::range::Range|iter::range::).*::next`),
		named(loads|attempts|compares, 1, `__aarch64_cas\w+`),
		named(loads|attempts, 2, `__aarch64_(swp|ldset|ldclr)\w+`),
		named(loads|attempts|compares, 2, atomic+`compare_(exchange\w*|and_swap)`),
		named(loads|attempts, 1, atomic+`(exchange|swap|test_and_set|fetch_or)\w*`, `(?i:.*try_?(rd|wr|read_?|write_?)?lock\w*)`,
			`sem_trywait|omp_test_(nest_)?lock_?`, `<?std::sync::.*::try_(read|write)`),
		named(loads, 1, atomic+`(load\w*|::test|::operator (bool|(unsigned |signed )?(char|short|int|long)( long)?|\S+\*))`),
		named(0, 1, `<?core::(result::Result|option::Option).*::is_\w+`, `core::ptr::drop_in_place.*`),
		named(loads, 1, `.* as core::ops::deref::Deref>::deref`),
		named(aborts|opaque, 0, `abort|__stack_chk_fail|__assert_fail|core::panicking::\w+`),
		named(0, 2, `std::chrono::(operator|duration|time_point).*`, `core::cmp::Partial\w+::\w+`, `.* as core::cmp::Partial\w+>::\w+`),
	}
})

// knownWords has a part of every known name. Searching for those first spares most names the patterns.
var knownWords = strings.Fields("core:: std:: __aarch64_ yield time lock Lock sem_ abort _fail")

func knownAs(name string) (callee, bool) {
	if slices.ContainsFunc(knownWords, func(word string) bool { return strings.Contains(name, word) }) {
		for _, known := range knownFunctions() {
			if known.names.MatchString(name) {
				return known.callee, true
			}
		}
	}
	return callee{}, false
}

// calleeKey is a call's target, or the slot that holds that.
type calleeKey struct {
	address uint64
	isSlot  bool
}

// calleeOf describes the function that a step of a path calls. A step that is no call has no effects.
func (f *Finder) calleeOf(path []*instruction, at int) callee {
	if path[at].Flow != machinecode.Call {
		return callee{}
	}
	return f.describe(targetOf(path[:at], path[at]), 0)
}

// targetOf returns where a call or jump goes, or the zero key. One through a register goes by the last instruction
// that set that.
func targetOf(before []*instruction, call *instruction) calleeKey {
	if call.Target != 0 {
		return calleeKey{address: call.Target}
	}
	source := call
	for _, in := range slices.Backward(before) {
		if !call.Loads && in.Results[0] == call.Sources[0] {
			source = in
			break
		}
	}
	if !source.Memory.IsAbsolute() {
		return calleeKey{}
	}
	return calleeKey{uint64(source.Memory.Offset), source.Loads}
}

func (f *Finder) describe(key calleeKey, depth int) callee {
	const deepest = 5
	if known, found := f.callees[key]; found {
		return known
	}
	result := callee{effects: opaque}
	if key.address == 0 || depth > deepest {
		return result
	}
	f.callees[key] = result // which stands if it is recursive
	lookUp := f.module.Callee
	if key.isSlot {
		lookUp = f.module.CalleeIn
	}
	name, address := lookUp(key.address)
	if known, found := knownAs(name); found {
		result = known
	} else if address != 0 {
		result = f.readFunction(address, depth)
	}
	f.callees[key] = result
	return result
}

// functionReader collects the effects of a small function, over all ways through it.
type functionReader struct {
	*Finder
	callee
	depth int
	// path leads to the instruction that is being read, and done has those from which all ways have been read.
	path  []*instruction
	done  map[*instruction]bool
	loops bool
}

// registerUse is what is known of the registers on one way through a function.
type registerUse struct {
	written, onStack [machinecode.RegisterCount]bool
}

func (f *Finder) readFunction(entry uint64, depth int) callee {
	r := functionReader{Finder: f, depth: depth, done: map[*instruction]bool{}}
	var use registerUse
	use.onStack[f.convention.Stack] = true
	r.read(f.at(entry), use)
	// A function that pauses and also loads may be a whole lock, which a loop of work calls.
	if r.has(opaque) || r.has(pauses) && r.has(loads) || r.loops && !r.has(pauses) {
		return callee{effects: opaque}
	}
	if r.has(fillsTime) {
		r.effects = r.effects&^(fillsTime|loads) | tellsTime // It loads only constants, such as 1e-9.
	}
	r.effects &^= compares
	return r.callee
}

func (r *functionReader) read(in *instruction, use registerUse) {
	const longestFunction = 128
	if slices.Contains(r.path, in) {
		r.loops = true
		return
	}
	if len(r.done)+len(r.path) > longestFunction {
		r.effects |= opaque
	}
	if r.done[in] || r.has(opaque) {
		return
	}
	next := successors(in)
	if !r.take(in, &use) {
		next = [2]uint64{}
	}
	r.path = append(r.path, in)
	for _, address := range next {
		if address != 0 {
			r.read(r.at(address), use)
		}
	}
	r.path = r.path[:len(r.path)-1]
	r.done[in] = true
}

// take adds an instruction's effects, and reports whether the function goes on after it.
func (r *functionReader) take(in *instruction, use *registerUse) bool {
	for _, source := range append(in.Sources[:], in.Memory.Base, in.Memory.Index) {
		r.uses(source, use)
	}
	isTailCall := in.Flow == machinecode.Jump && (in.Target == 0 || r.module.FunctionStart(in.Target) != r.module.FunctionStart(in.Address))
	if in.Flow == machinecode.Call || isTailCall {
		return r.takeCall(in, use) && !isTailCall
	}
	onStack := use.onStack[in.Memory.Base]
	switch {
	case in.Flow == machinecode.Stop, in.Operation == machinecode.Update, in.Stores && !in.IsLocked() && !onStack:
		r.effects |= opaque
	case in.IsLocked():
		r.effects |= loads | attempts
	case in.Loads && !onStack:
		r.effects |= loads
	case in.Operation == machinecode.Pause:
		r.effects |= pauses
	case in.Operation == machinecode.Clock:
		r.effects |= tellsTime
	}
	pointsToStack := in.Operation == machinecode.AddressOf && onStack || in.Operation == machinecode.Move && use.onStack[in.Sources[0]]
	for _, result := range in.Results {
		if result != 0 && result != r.convention.Stack {
			use.written[result], use.onStack[result] = true, pointsToStack
		}
	}
	return true
}

func (r *functionReader) takeCall(in *instruction, use *registerUse) bool {
	called := r.describe(targetOf(r.path, in), r.depth+1)
	if called.has(aborts) {
		return false
	}
	r.effects |= called.effects
	for _, argument := range r.convention.Arguments[:called.arity] {
		r.uses(argument, use)
	}
	for _, register := range r.convention.Scratch {
		use.written[register], use.onStack[register] = true, false
	}
	return true
}

func (r *functionReader) uses(register machinecode.Register, use *registerUse) {
	if !use.written[register] {
		r.arity = max(r.arity, slices.Index(r.convention.Arguments, register)+1)
	}
}

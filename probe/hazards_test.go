package probe_test

import (
	"debug/elf"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"holdup/internal/testenv"
)

func TestCallsKeepTheirMeaning(t *testing.T) {
	const names = "mutex_kinds dead_owner bad_deadlines cancellation_points old_version keeps_errno callers_frame variadic_stdio"
	for name := range strings.FieldsSeq(names) {
		for _, compiler := range []string{"gcc", "clang"} {
			parallel(t, name+" "+compiler, func(t *testing.T) {
				if name == "dead_owner" {
					skipIfEmulated(t, "no one releases a dead thread's robust mutexes")
				}
				launch{probe: buildProbe(t, compiler)}.unharmed(t, program(t, "semantics.c"), name)
			})
		}
	}
}

// The marker functions work without their libraries, so a program that finds one may use it.
var markerName = regexp.MustCompile(`^(?i:extrae|(o?mpi|omp|seq)trace)_|^(roctx|InitializeInjectionNvtx2$)`)

func TestProbeAddsNoSymbols(t *testing.T) {
	library := must[*elf.File](t)(elf.Open(buildProbe(t, "gcc")))
	defer func() { _ = library.Close() }()
	args := []string{program(t, "semantics.c"), "look_up"}
	for _, symbol := range must[[]elf.Symbol](t)(library.DynamicSymbols()) {
		// Only headers that rename scanf lead to the first, so no program tests for them. The names of XL, Cray and
		// EZTrace have no version to hide behind, and libomp and CUDA's driver look for their tools by name.
		if !regexp.MustCompile(`^(__isoc23_|_xlsmp|__func_trace_|__pat_tp_|eztrace_|ompt_start_tool$|InitializeInjection$)`).MatchString(symbol.Name) && !markerName.MatchString(symbol.Name) {
			args = append(args, symbol.Name)
		}
	}
	launch{}.unharmed(t, args...)
}

func TestSamplingGoesOnUnseen(t *testing.T) {
	for source, names := range map[string]string{
		"signals.c":   "block_all handle_all own_profiler set_ids libc_thread jump_out",
		"resources.c": "descriptors small_thread_stacks",
		"signal_stacks.c": "ucontext_fiber assembly_fiber after_disabling after_direct_disabling abandoned_alternate_stack " +
			"direct_alternate_stack small_alternate_stack handler_on_its_stack full_alternate_stack deep_handler_without_one " +
			"disarmed_in_handler coroutines_by_signal overflow_is_caught same_answers",
	} {
		for name := range strings.FieldsSeq(names) {
			parallel(t, name, func(t *testing.T) {
				im := launch{}.unharmed(t, program(t, source), name)[0]
				im.wantSamplesIn(t, "compute")
				im.wantStop(t, 0)
			})
		}
	}
}

func TestNoSampleSurvivesExec(t *testing.T) {
	launch{}.unharmed(t, program(t, "signals.c"), "then_exec", compile(t, "gcc", "signals.c", "-static"))
}

// asOldKernel is a command that runs another on what seems to be Linux 2.6.
func asOldKernel(t *testing.T) []string {
	t.Helper()
	command := []string{testenv.Tool(t, "setarch", "util-linux"), "--uname-2.6"}
	if exec.Command(command[0], command[1], "true").Run() != nil {
		t.Skip("this process may not pose as running on an older kernel")
	}
	return command
}

func TestSamplingInterruptsNoCall(t *testing.T) {
	launch{}.record(t, append(asOldKernel(t), program(t, "signals.c"), "interrupted")...)
}

func TestHandlersLookAsTheProgramSetThem(t *testing.T) {
	launch{}.unharmed(t, program(t, "signals.c"), "reads_handlers_back")
}

func TestSamplingSwallowsNoInterruption(t *testing.T) {
	launch{}.unharmed(t, program(t, "signals.c"), "sample_after_handler")
	launch{}.record(t, append(asOldKernel(t), program(t, "signals.c"), "sample_after_handler")...)
}

func TestCallsBeforeTheConstructor(t *testing.T) {
	early := compile(t, "gcc", "early.c", "-shared", "-fPIC")
	launch{after: early}.unharmed(t, program(t, "portable.c"))[0].wantPhrase(t, "create early_thread in early")
}

func TestBesideJemalloc(t *testing.T) {
	found, _ := filepath.Glob(targetLibraries(t) + "/libjemalloc.so.2")
	if len(found) == 0 {
		testenv.Missing(t, "jemalloc", "libjemalloc2")
	}
	for _, how := range []launch{{before: found[0]}, {after: found[0]}} {
		trace := how.unharmed(t, "env", "MALLOC_CONF=background_thread:true", program(t, "portable.c"))
		trace[1].wantPhrase(t, "condition changed with lock in player = 0")
	}
}

func TestOtherBuilds(t *testing.T) {
	for _, c := range []struct{ compiler, flag, needs, fate string }{
		{"gcc", "-static", "libc6-dev", "untraced"},
		{"gcc", "-m32", "gcc-multilib", "untraced"},
		{"gcc", "-no-pie", "gcc", "traced"},
		{"gcc", "-fsanitize=address", "gcc", "traced"},
		{"clang", "-fsanitize=address", "libclang-rt-dev", "traced"},
		{"gcc", "-fsanitize=thread", "gcc", "given up"},
		{"clang", "-fsanitize=thread", "libclang-rt-dev", "given up"},
	} {
		parallel(t, c.compiler+" "+c.flag, func(t *testing.T) {
			if c.flag == "-m32" {
				needs32Bits(t)
			} else if strings.HasPrefix(c.flag, "-fsanitize") {
				skipIfEmulated(t, "sanitized programs do not run")
			}
			path, err := tryCompile(t, c.compiler, "portable.c", c.flag)
			if err != nil {
				testenv.Missing(t, "support for "+c.flag, c.needs)
			}
			if c.flag != "-m32" { // whose loader complains, so the recorder does not preload into it
				launch{}.unharmed(t, path)
			}
			trace := launch{}.unharmed(t, program(t, "children.c"), "run_program", path)
			fate := "untraced"
			if last := trace[len(trace)-1]; len(last.gaveUp) > 0 {
				fate = "given up"
			} else if last.tells("condition changed with lock in ") {
				fate = "traced"
			}
			if fate != c.fate || !trace[1].tells("exec") {
				t.Errorf("it is %s after %q, want %s", fate, trace[1].story(), c.fate)
			}
		})
	}
}

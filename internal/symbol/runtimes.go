package symbol

import "strings"

var (
	gpuModule    = anyOf(`^`, afterStem, `lib(cuda|cudart|amdhip64|hsa-runtime64|hsakmt)`)
	pythonModule = anyOf(`^`, ``, `libpython\d`, `python[\d.]*[dmt]*$`)
)

// IsGPURuntime reports whether a module, given by its base name, is the runtime or driver of CUDA or HIP.
func IsGPURuntime(module string) bool { return gpuModule().MatchString(module) }

// IsEvaluationLoop reports whether a function is the one that runs Python's bytecode.
func IsEvaluationLoop(function string) bool { return strings.HasPrefix(function, "_PyEval_EvalFrame") }

// StartsOrEndsPython reports whether a function is the one that sets the interpreter up, or tears it down.
func StartsOrEndsPython(function string) bool {
	return function == "Py_InitializeFromConfig" || function == "Py_FinalizeEx"
}

// IsPython reports whether a frame is CPython's own.
func IsPython(module, function string) bool {
	return IsEvaluationLoop(function) || pythonModule().MatchString(module)
}

// The interpreter's lock is the only user of pthread conditions and mutexes within _PyRuntime, which
// even a stripped CPython exports. Before 3.7, its parts were variables of their own.
var interpreterLock = anyOf(`^`, ``, `_PyRuntime($|[+.])`, `gil_(cond|mutex)$`)

// IsInterpreterLock reports whether a condition or mutex, given by the name of its global, is part of
// CPython's interpreter lock.
func IsInterpreterLock(variable string) bool {
	return variable != "" && interpreterLock().MatchString(variable)
}

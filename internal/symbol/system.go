package symbol

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// lazily compiles a pattern on first use, as it would otherwise delay every launch.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// anyOf matches the alternatives between a prefix and a suffix.
func anyOf(prefix, suffix string, alternatives ...string) func() *regexp.Regexp {
	return lazily(prefix + "(?:" + strings.Join(alternatives, "|") + ")" + suffix)
}

// afterStem ends a library's name. First may come a version (libc-2.17.so) or a Python wheel's hash (libgomp-a34b3233.so.1).
// An archive is a Part of a relinked program.
const afterStem = `(-[0-9][0-9.]*|-[0-9a-f]{8,16})*\.(so(\.|$)|a$)`

var systemModule = anyOf(`^`, afterStem,
	`ld|ld64|ld-linux[\w-]*|ld-musl-\w+|linux-(vdso\w*|gate)`,
	`lib(c|c\.musl-\w+|m|mvec|pthread|rt|dl|util|resolv|anl|nss_\w+|gcc_s|gcc_eh|atomic)`,
	`lib(stdc\+\+|c\+\+|c\+\+abi|unwind|std)`,
	`lib(gomp|omp|omp5|iomp5|omptarget|xlsmp|tbb|tbb_debug|tbbmalloc\w*|tbbbind\w*)`,
	`lib(mpi|mpi_\w+|mpicxx|mpifort|mpich\w*|mpl|opa|open-(pal|rte)|prrte|oshmem)(-gfortran)?`,
	`(lib|pmix_|prte_)?mca_\w+|libpmix|libpmi2?|libmunge|libhwloc|hwloc_\w+|libevent_(core|pthreads)`,
	`lib(uc[cmpst]|uc[cmst]_\w+|hcoll|xpmem|fabric|\w+-fi|psm2|psm_infinipath|infinipath)`,
	`lib(ibverbs|rdmacm|mlx[45]|efa|\w+-rdmav\d+)`,
	`lib(roctx64|rocprofiler-(register|sdk|sdk-roctx)|nvToolsExt|nvtx3interop)`,
	`lib(seq|mpi|(pt|omp|newomp|nanos|smpss|cuda|hip|ocl|oacc|gaspi|openshmem)(mpi)?|(new|cuda|hip)?ompi)trace(f|cf)?`,
	`lib(cuda|cudart|cupti|cublas|cublasLt|cudnn\w*|cufft|curand|cusolver|cusparse|nccl|nvrtc|nvJitLink|nvidia-[a-z]+)`,
	`lib(jvm|jli|java)`,
	`lib(jemalloc|tcmalloc\w*|mimalloc)`,
	`libholdup(-memory)?`,
)

// systemFunction matches code that is compiled or linked into the user's own files.
var systemFunction = anyOf(`^`, ``,
	`(std|__gnu_cxx|__gnu_parallel|__gnu_debug|__cxxabiv1|__pstl|(oneapi::)?tbb::(detail|internal)|__rustc)::`,
	`__gthread_|__cxa_|__gxx_|_Unwind_|__rust_|__rdl_|operator (new|delete)\b`,
	`__libc_|__GI_|__pthread_|__lll_|__futex_|_dl_|_IO_|GOMP_|gomp_|__kmpc?_|_xlsmp`,
	`holdup::(holdup_\w+|send|send_name|Scope::~?Scope)$`,
	`holdup_((find|send|end_scope)_|traced|enter|leave|mark|counter|name_thread|pause|resume)$`,
	`holdup_(wait_(begin|end)|release|lock_(wait|acquired|release)|give_up)$`,
	`cuda(Launch|Memcpy|Memset|Stream|Event|Device|Graph|Thread)[A-Z23]\w*$|cuda(Memcpy|Memset|Free|Malloc)(Host|Async|Managed)?$`,
	`(lib|__)cudart(_static|\d)|cudart::|__cuda[A-Z]|(__wrapper)?`+launchStub,
	`nvtx3::|nvtx(Mark|Range|Domain)\w+$`,
	`(_start|_init|_fini|frame_dummy|(de)?register_tm_clones|__do_global_dtors_aux|`+pltName+`)$`,
)

var systemSource = anyOf(``, ``,
	`/include/([\w.-]+/)?c\+\+/`,
	`/lib/gcc/.*/include/|/lib/clang/[\d.]+/include/`,
	`/usr/include/([\w-]+/)?bits/`,
	`^/usr/include/(stdlib|stdio|string|ctype|pthread|wchar)\.h$`,
	`/include/(oneapi/)?tbb/|/nvtx3/|(^|/)holdup\.h$`,
	`^/rustc/[0-9a-f]+/(library|src)/|^/rust/deps/|/rustc-[\d.]+[^/]*/library/|/rustlib/src/rust/library/`,
)

var (
	// C++ programs have namespaces called core too, but Rust's keeps its functions in modules.
	rustLibraryPath = regexp.MustCompile(`^(std|core|alloc)::[a-z]\w*::`)
	rustImpl        = regexp.MustCompile(`^<+(?:&|\*const |\*|mut |dyn |\[|\()*(.*?)(?: as ([^<>]*))?>::`)
)

// IsSystem reports whether a frame is in libc, the vDSO, a parallel runtime, a marker library, the probe,
// a PLT stub, or the C++ or Rust standard library, inlined or not. module is a base name. It judges by
// these strings alone, so it works on a machine that lacks the files.
func IsSystem(module, function, file string) bool {
	if systemModule().MatchString(module) || systemFunction().MatchString(function) || systemSource().MatchString(file) {
		return true
	}
	if module == "" && isGeneratedSystem(function, file) {
		return true
	}
	return (file == "" || strings.HasSuffix(file, ".rs")) && isRustLibrary(function)
}

func isRustLibrary(function string) bool {
	impl := rustImpl.FindStringSubmatch(function)
	if impl == nil {
		return rustLibraryPath.MatchString(function)
	}
	// An impl is the user's if either its type or its trait is. Primitive types have no path.
	self, trait := impl[1], impl[2]
	return (rustLibraryPath.MatchString(self) || !strings.Contains(self, "::")) &&
		(trait == "" || rustLibraryPath.MatchString(trait))
}

var lockFunction = anyOf(`^`, `(::\{closure\})*$`,
	`<?std::sys::[\w:]*(Mutex|RwLock|Rwlock)>?::(lock|read|write)_contended`,
	`<?parking_lot::raw_mutex::RawMutex>?::lock_slow`,
	`<?parking_lot::raw_rwlock::RawRwLock>?::(lock_(exclusive|shared|upgradable)_slow|upgrade_slow|lock_common|wait_for_readers)`,
	// Not LockSlowLoop or Block, which also serve Await and condition variables.
	`absl::(\w+::)?Mutex::(LockSlow|LockSlowWithDeadline)`,
	`__cxa_guard_acquire`,
	`ObjectMonitor::(enter|EnterI|ReenterI|enter_internal|reenter_internal)`,
	`java\.util\.concurrent\.locks\.Reentrant(Lock|Lock\$\w*Sync|ReadWriteLock\$\w+Lock)\.lock(Interruptibly)?`,
)

// IsLock reports whether a function is the contended path of a known lock that is built on a futex, or on
// a condition for each thread as in a JVM.
// Waits on condition variables are not.
func IsLock(function string) bool { return lockFunction().MatchString(function) }

var lockCall = anyOf(`(?i)(^|[_:])`, `([_:]|$)`, `(try|un)?lock`, `rwlock|mutex|mtx|critical|atomic|ordered`)

// IsLockCall reports whether a runtime's function takes or releases a lock.
func IsLockCall(function string) bool { return lockCall().MatchString(function) }

// IsLibcLock reports whether a function is the contended path of a lock that glibc takes for itself.
func IsLibcLock(function string) bool {
	return slices.Contains([]string{"__lll_lock_wait_private", "__lll_lock_wake_private", "__lll_unlock_wake_private"}, function)
}

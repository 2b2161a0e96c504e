package symbol

import "strings"

var (
	openMPModule    = anyOf(`^`, afterStem, `lib(gomp|omp|omp5|iomp5)`)
	openMPFunction  = anyOf(`^`, ``, `GOMP_|gomp_|__kmpc?_`)
	allocatorModule = anyOf(`^`, afterStem, `lib(c|c\.musl-\w+|pthread|jemalloc|tcmalloc\w*|mimalloc|tbbmalloc\w*)`)
	runtimeService  = anyOf(`^(__GI_)?_*(libc_)?`, `$`, `malloc|calloc|realloc|c?free|(posix_)?memalign|aligned_alloc`, `syscall|sched_yield|tls_get_addr`, pltName)
	mappingCall     = anyOf(`^(__GI_)?_*`, `$`, `munmap|mmap(64)?|mremap|madvise|s?brk`)
	memoryMaker     = anyOf(``, ``, `(m|c|re)alloc$`, `^std::.*(uninitialized_|_M_realloc|_M_default_append|_M_create|vector::vector$)`, `^<?alloc::`)
)

// IsOpenMPRuntime reports whether a frame is in libgomp or libomp, whether that is linked in or not.
func IsOpenMPRuntime(module, function string) bool {
	return openMPModule().MatchString(module) || openMPFunction().MatchString(function)
}

// ServesRuntime reports whether a function is one of those that a runtime calls to make and schedule tasks.
func ServesRuntime(function string) bool { return runtimeService().MatchString(function) }

// IsLibcOrAllocator reports whether a module, given by its base name, is libc or a replacement for its malloc.
func IsLibcOrAllocator(module string) bool { return allocatorModule().MatchString(module) }

// IsReadWriteLockCall reports whether a function takes or releases a pthread rwlock.
func IsReadWriteLockCall(function string) bool { return strings.Contains(function, "pthread_rwlock_") }

// ChangesMappings reports whether a function is a system call by which memory is taken from the kernel or given back.
func ChangesMappings(function string) bool { return mappingCall().MatchString(function) }

// MakesMemory reports whether a function of libc or a standard library allocates memory, or fills what it has just allocated.
func MakesMemory(function string) bool { return memoryMaker().MatchString(function) }

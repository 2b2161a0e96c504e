package launch

import (
	"maps"
	"slices"

	"golang.org/x/sys/unix"

	"holdup/internal/record/inherit"
)

// none is -1 as an argument: no descriptor and no timer.
const none = ^uintptr(0)

// probeCalls are the system calls that the probe makes in any program, as trial calls. They carry the probe's
// flags, which a filter may look at, but null pointers or no descriptor, so that they do nothing.
var probeCalls = []struct {
	name   string
	number uintptr
	args   [6]uintptr
}{
	{"clock_gettime", unix.SYS_CLOCK_GETTIME, [6]uintptr{unix.CLOCK_THREAD_CPUTIME_ID}},
	{"close", unix.SYS_CLOSE, [6]uintptr{none}},
	{"faccessat", unix.SYS_FACCESSAT, [6]uintptr{}},
	{"fchmod", unix.SYS_FCHMOD, [6]uintptr{none, 0o600}},
	{"fcntl", unix.SYS_FCNTL, [6]uintptr{none, unix.F_GETFL}},
	{"flock", unix.SYS_FLOCK, [6]uintptr{none, unix.LOCK_SH}},
	{"fstat", unix.SYS_FSTAT, [6]uintptr{none}},
	{"fstatfs", unix.SYS_FSTATFS, [6]uintptr{none}},
	{"futex", unix.SYS_FUTEX, [6]uintptr{0, futexWakePrivate}},
	{"getcwd", unix.SYS_GETCWD, [6]uintptr{}},
	{"getdents64", unix.SYS_GETDENTS64, [6]uintptr{none}},
	{"geteuid", unix.SYS_GETEUID, [6]uintptr{}},
	{"getpgid", unix.SYS_GETPGID, [6]uintptr{}},
	{"getpid", unix.SYS_GETPID, [6]uintptr{}},
	{"getppid", unix.SYS_GETPPID, [6]uintptr{}},
	{"getrlimit", unix.SYS_GETRLIMIT, [6]uintptr{}},
	{"getrusage", unix.SYS_GETRUSAGE, [6]uintptr{unix.RUSAGE_THREAD}},
	{"gettid", unix.SYS_GETTID, [6]uintptr{}},
	{"lseek", unix.SYS_LSEEK, [6]uintptr{none}},
	{"madvise", unix.SYS_MADVISE, [6]uintptr{0, 0, unix.MADV_DONTNEED}},
	{"madvise", unix.SYS_MADVISE, [6]uintptr{0, 0, unix.MADV_POPULATE_WRITE}},
	{"madvise", unix.SYS_MADVISE, [6]uintptr{0, 0, unix.MADV_WIPEONFORK}},
	{"mmap", unix.SYS_MMAP, [6]uintptr{0, 0, unix.PROT_READ | unix.PROT_WRITE, unix.MAP_SHARED, none}},
	{"mprotect", unix.SYS_MPROTECT, [6]uintptr{0, 0, unix.PROT_READ | unix.PROT_WRITE}},
	{"mremap", unix.SYS_MREMAP, [6]uintptr{0, 0, 0, unix.MREMAP_MAYMOVE}},
	{"munmap", unix.SYS_MUNMAP, [6]uintptr{}},
	{"newfstatat", unix.SYS_NEWFSTATAT, [6]uintptr{none}},
	{"openat", unix.SYS_OPENAT, [6]uintptr{none, 0, unix.O_RDWR | unix.O_CREAT | unix.O_EXCL | unix.O_CLOEXEC, 0o600}},
	{"prctl", unix.SYS_PRCTL, [6]uintptr{unix.PR_GET_NAME}},
	{"pread64", unix.SYS_PREAD64, [6]uintptr{none}},
	{"read", unix.SYS_READ, [6]uintptr{none}},
	{"readlinkat", unix.SYS_READLINKAT, [6]uintptr{none}},
	{"rt_sigaction", unix.SYS_RT_SIGACTION, [6]uintptr{}},
	{"rt_sigpending", unix.SYS_RT_SIGPENDING, [6]uintptr{}},
	{"rt_sigprocmask", unix.SYS_RT_SIGPROCMASK, [6]uintptr{none}},
	{"sched_getaffinity", unix.SYS_SCHED_GETAFFINITY, [6]uintptr{}},
	{"sched_yield", unix.SYS_SCHED_YIELD, [6]uintptr{}},
	{"sigaltstack", unix.SYS_SIGALTSTACK, [6]uintptr{}},
	{"timer_create", unix.SYS_TIMER_CREATE, [6]uintptr{unix.CLOCK_THREAD_CPUTIME_ID}},
	{"timer_delete", unix.SYS_TIMER_DELETE, [6]uintptr{none}},
	{"timer_settime", unix.SYS_TIMER_SETTIME, [6]uintptr{none}},
	{"truncate", unix.SYS_TRUNCATE, [6]uintptr{}},
	{"uname", unix.SYS_UNAME, [6]uintptr{}},
	{"unlinkat", unix.SYS_UNLINKAT, [6]uintptr{none}},
}

const futexWakePrivate = 129

// forbiddenCall returns the first of probeCalls for which an inherited seccomp filter kills the caller, or "".
func forbiddenCall() string {
	calls := make([]inherit.Call, len(probeCalls))
	for i, call := range probeCalls {
		calls[i] = inherit.Call{Number: call.number, Args: call.args}
	}
	if fatal := inherit.FirstFatal(calls); fatal >= 0 {
		return probeCalls[fatal].name
	}
	return ""
}

// socketCalls are the system calls by which the probe hands a file to the recorder, and finds a socket's other side.
// A recording can do without them.
var socketCalls = map[string]inherit.Call{
	"socket":      {Number: unix.SYS_SOCKET, Args: [6]uintptr{unix.AF_UNIX, unix.SOCK_SEQPACKET | unix.SOCK_CLOEXEC | unix.SOCK_NONBLOCK}},
	"netlink":     {Number: unix.SYS_SOCKET, Args: [6]uintptr{unix.AF_NETLINK, unix.SOCK_DGRAM | unix.SOCK_CLOEXEC | unix.SOCK_NONBLOCK, unix.NETLINK_SOCK_DIAG}},
	"getsockname": {Number: unix.SYS_GETSOCKNAME, Args: [6]uintptr{none}},
	"getpeername": {Number: unix.SYS_GETPEERNAME, Args: [6]uintptr{none}},
	"connect":     {Number: unix.SYS_CONNECT, Args: [6]uintptr{none}},
	"getsockopt":  {Number: unix.SYS_GETSOCKOPT, Args: [6]uintptr{none, unix.SOL_SOCKET, unix.SO_PEERCRED}},
	"sendto":      {Number: unix.SYS_SENDTO, Args: [6]uintptr{none, 0, 0, unix.MSG_NOSIGNAL}},
	"recvfrom":    {Number: unix.SYS_RECVFROM, Args: [6]uintptr{none}},
	"sendmsg":     {Number: unix.SYS_SENDMSG, Args: [6]uintptr{none, 0, unix.MSG_NOSIGNAL}},
	"bind":        {Number: unix.SYS_BIND, Args: [6]uintptr{none}},
	"listen":      {Number: unix.SYS_LISTEN, Args: [6]uintptr{none}},
	"accept4":     {Number: unix.SYS_ACCEPT4, Args: [6]uintptr{none}},
	"setsockopt":  {Number: unix.SYS_SETSOCKOPT, Args: [6]uintptr{none, unix.SOL_SOCKET, unix.SO_RCVTIMEO}},
	"recvmsg":     {Number: unix.SYS_RECVMSG, Args: [6]uintptr{none}},
	"shutdown":    {Number: unix.SYS_SHUTDOWN, Args: [6]uintptr{none}},
}

// SocketsAreForbidden reports whether an inherited seccomp filter kills the caller for one of socketCalls.
// Sandboxes that keep a program off the network do.
func SocketsAreForbidden() bool {
	return inherit.FirstFatal(slices.Collect(maps.Values(socketCalls))) >= 0
}

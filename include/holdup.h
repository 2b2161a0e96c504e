/* holdup's own API, for C and C++. `holdup flags` prints this file's include path, and it may also be copied
 * into a project. There is nothing to link.
 *
 * Without holdup each call is one predictable branch. Every call may be made from any thread, and leaves errno
 * alone. A name is copied at the call, and may be NULL. Define HOLDUP_DISABLE to compile the calls away.
 *
 * Programs built with this file work with every later holdup. Names that end in an underscore are private. */
#ifndef HOLDUP_H
#define HOLDUP_H

#include <stddef.h>

/* It rises when calls are added. An older holdup ignores those that it does not know. */
#define HOLDUP_API_VERSION 1

/* Control-flow integrity would refuse the call into holdup. gcc would refuse always_inline in a function that has
 * its own target, and inlines these anyway when it optimises. */
#if defined(__clang__)
#define HOLDUP_UNWATCHED_ __attribute__((no_instrument_function, no_sanitize("cfi-icall")))
#define HOLDUP_INLINE_ __inline__ __attribute__((always_inline)) HOLDUP_UNWATCHED_
#elif defined(__GNUC__)
#define HOLDUP_UNWATCHED_ __attribute__((no_instrument_function))
#define HOLDUP_INLINE_ __inline__ HOLDUP_UNWATCHED_
#else
#define HOLDUP_INLINE_ inline
#endif
#define HOLDUP_CALL_ static HOLDUP_INLINE_

#if defined(__GNUC__) && defined(__linux__) && !defined(__ANDROID__) && !defined(HOLDUP_DISABLE)
/* libc's headers would take hundreds of names from the program, and settle its feature macros. */
extern long holdup_sysconf_(int name) __asm__("sysconf") __attribute__((nothrow, visibility("default")));
extern int *holdup_errno_(void) __asm__("__errno_location") __attribute__((nothrow, visibility("default")));

typedef void holdup_entry_(int request, const volatile void *subject, size_t size, double value);
static holdup_entry_ holdup_find_ HOLDUP_UNWATCHED_;
static holdup_entry_ *holdup_way_ = holdup_find_;

/* holdup answers a name that libc does not know with the address of its entry. Unlike a weak symbol or dlsym,
 * that works in every kind of program and library. */
static void holdup_find_(int request, const volatile void *subject, size_t size, double value) {
  int saved_errno = *holdup_errno_();
  union {
    long number;
    holdup_entry_ *entry;
  } answer;
  answer.number = holdup_sysconf_(0x686f6c64);
  if (answer.number == -1) answer.number = 0;
  *holdup_errno_() = saved_errno;
  __atomic_store_n(&holdup_way_, answer.entry, __ATOMIC_RELAXED);
  if (answer.entry) answer.entry(request, subject, size, value);
}

HOLDUP_CALL_ int holdup_send_(int request, const volatile void *subject, double value) {
  holdup_entry_ *entry = __atomic_load_n(&holdup_way_, __ATOMIC_RELAXED);
  if (__builtin_expect(!entry, 1)) return 0;
  entry(request, subject, __SIZE_MAX__, value);
  __asm__ __volatile__(""); /* A tail call would hide the caller. */
  return !!__atomic_load_n(&holdup_way_, __ATOMIC_RELAXED);
}
#else
HOLDUP_CALL_ int holdup_send_(int request, const volatile void *subject, double value) {
  return (void)request, (void)subject, (void)value, 0;
}
#endif

/* Whether the program runs under holdup, paused or not. */
HOLDUP_CALL_ int holdup_traced(void) { return holdup_send_(0, "", 0); }

/* A region of the calling thread. Regions nest, and holdup_leave ends the innermost. */
HOLDUP_CALL_ void holdup_enter(const char *name) { holdup_send_(1, name, 0); }
HOLDUP_CALL_ void holdup_leave(void) { holdup_send_(2, "", 0); }

/* An instant. */
HOLDUP_CALL_ void holdup_mark(const char *name) { holdup_send_(3, name, 0); }

/* The named curve of this process has the value from now on. */
HOLDUP_CALL_ void holdup_counter(const char *name, double value) { holdup_send_(4, name, value); }

/* Names the calling thread in the trace. The kernel's name for it stays. */
HOLDUP_CALL_ void holdup_name_thread(const char *name) { holdup_send_(5, name, 0); }

/* These switch the recording of the whole process, and do not nest. */
HOLDUP_CALL_ void holdup_pause(void) { holdup_send_(6, "", 0); }
HOLDUP_CALL_ void holdup_resume(void) { holdup_send_(7, "", 0); }

/* A home-made signal, such as a flag or a queue. An object is any address but NULL, and is never read. The wait is
 * blamed on what the releasing thread did meanwhile. Call holdup_release just BEFORE the store that ends it. */
HOLDUP_CALL_ void holdup_wait_begin(const volatile void *object) { holdup_send_(8, object, 0); }
HOLDUP_CALL_ void holdup_wait_end(const volatile void *object) { holdup_send_(9, object, 0); }
HOLDUP_CALL_ void holdup_release(const volatile void *object) { holdup_send_(10, object, 0); }

/* A home-made lock, whose waits are blamed on its holders. Call holdup_lock_wait once a first try has failed,
 * holdup_lock_acquired whenever the lock was taken, and holdup_lock_release just BEFORE letting it go. */
HOLDUP_CALL_ void holdup_lock_wait(const volatile void *lock) { holdup_send_(11, lock, 0); }
HOLDUP_CALL_ void holdup_lock_acquired(const volatile void *lock) { holdup_send_(12, lock, 0); }
HOLDUP_CALL_ void holdup_lock_release(const volatile void *lock) { holdup_send_(13, lock, 0); }

/* Ends a wait of either sort in vain, as after a timeout. */
HOLDUP_CALL_ void holdup_give_up(const volatile void *object) { holdup_send_(14, object, 0); }

/* HOLDUP_SCOPE(name); is a region until the end of the block, one to a line. In C it needs a compiler like gcc or
 * clang. */
#define HOLDUP_JOIN_(a, b) a##b
#define HOLDUP_VARIABLE_(line) HOLDUP_JOIN_(holdup_scope_, line)

#ifdef __cplusplus
namespace holdup {

/* Files with and without HOLDUP_DISABLE must not share the class's functions. */
#if defined(__GNUC__) && defined(HOLDUP_DISABLE)
#define HOLDUP_TAG_ __attribute__((abi_tag("disabled")))
#else
#define HOLDUP_TAG_
#endif

/* A region that lasts as long as the object. */
class HOLDUP_TAG_ Scope {
public:
  HOLDUP_INLINE_ explicit Scope(const char *name) { holdup_enter(name); }
  HOLDUP_INLINE_ ~Scope() { holdup_leave(); }

private:
  Scope(const Scope &);
  Scope &operator=(const Scope &);
};

} /* namespace holdup */

#define HOLDUP_SCOPE(name) const ::holdup::Scope HOLDUP_VARIABLE_(__LINE__)(name)
#elif defined(__GNUC__)
HOLDUP_CALL_ void holdup_end_scope_(const int *scope) { (void)scope, holdup_leave(); }
#define HOLDUP_SCOPE(name)                                                                                             \
  const int HOLDUP_VARIABLE_(__LINE__) __attribute__((cleanup(holdup_end_scope_), unused)) = (holdup_enter(name), 0)
#endif

#endif

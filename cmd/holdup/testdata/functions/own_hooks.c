/* A library with hooks of its own. */
#include <stdio.h>

static int calls;

void __cyg_profile_func_enter(void *function, void *caller) { calls += function && caller; }
void __cyg_profile_func_exit(void *function, void *caller) { calls += function && caller; }
void __func_trace_enter(const char *function, const char *file, int line, void **own) { calls++; }
void __func_trace_exit(const char *function, const char *file, int line, void **own) { calls++; }
void __pat_tp_func_entry(void *function, void *caller) {}
void __pat_tp_func_return(void *function, void *caller) {}
__attribute__((destructor)) static void tell(void) { printf("%d hooks\n", calls); }

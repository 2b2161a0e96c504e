/* Looks like a real Extrae: it starts by itself, prints what reaches it, and calls its own exports. */
#include <stdio.h>
#include <stdlib.h>

static unsigned never_ask(void) { abort(); }
void Extrae_set_threadid_function(unsigned (*function)(void)) { (void)function; }
__attribute__((constructor)) static void start(void) { Extrae_set_threadid_function(never_ask); }

unsigned Extrae_is_initialized(void) { return getenv("EXTRAE_ON") ? 2 : 0; }
void Extrae_event(unsigned type, unsigned long long value) { printf("event %u %llu\n", type, value); }

void Extrae_nevent(unsigned count, unsigned *types, unsigned long long *values) {
  for (unsigned i = 0; i < count; i++) Extrae_event(types[i], values[i]);
}

void OMPItrace_event(unsigned type, unsigned long long value) { Extrae_event(type, value); }
void extrae_event_(unsigned *type, unsigned long long *value) { Extrae_event(*type, *value); }
void *Extrae_user_function(unsigned enter) { return enter && getenv("EXTRAE_ON") ? __builtin_return_address(0) : NULL; }

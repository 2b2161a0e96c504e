/* Exports what holdup knows CPython by, with a version that does not exist. Reading a frame would crash. */
#include <stdlib.h>
#include <unistd.h>

char _PyRuntime[4096], PyCode_Type[512];
const char *Py_GetVersion(void) { return "3.99.1 (main)"; }
void *PyGILState_GetThisThreadState(void) { abort(); }
int Py_IsFinalizing(void) { abort(); }

int main(void) { return usleep(2000); }

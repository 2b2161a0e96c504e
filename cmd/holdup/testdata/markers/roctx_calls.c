/* Makes every ROCTx call and prints the results. With -DLIBRARY, it finds the functions there by dlsym. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void roctxMarkA(const char *), roctxRangeStop(uint64_t);
uint64_t roctxRangeStartA(const char *);
int roctxRangePushA(const char *), roctxRangePop(void), roctxGetThreadId(uint64_t *);
int roctxProfilerPause(uint64_t), roctxProfilerResume(uint64_t), roctxNameOsThread(const char *);
int roctxNameHsaAgent(const char *, const void *), roctxNameHipStream(const char *, const void *);
int roctxNameHipDevice(const char *, int);

#ifdef LIBRARY
#define CALL(function) ((__typeof__(&function))dlsym(dlopen(LIBRARY, RTLD_NOW), #function))
#else
#define CALL(function) function
#endif
#define SHOW(result) printf("%s = %d\n", #result, (int)(result))

static void *stop_elsewhere(void *range) {
  SHOW(CALL(roctxRangePushA)("second thread"));
  CALL(roctxRangeStop)(*(uint64_t *)range);
  SHOW(CALL(roctxRangePop)());
  return NULL;
}

void run(void) {
  char reused[] = "outer";
  SHOW(CALL(roctxRangePushA)(reused));
  SHOW(CALL(roctxRangePushA)(strcpy(reused, "inner")));
  CALL(roctxMarkA)("a\n\"b\"");
  CALL(roctxMarkA)(NULL);
  uint64_t range = CALL(roctxRangeStartA)("across");
  SHOW(range);
  pthread_t thread;
  pthread_create(&thread, NULL, stop_elsewhere, &range);
  pthread_join(thread, NULL);
  for (int i = 0; i < 3; i++) SHOW(CALL(roctxRangePop)());
  CALL(roctxRangeStop)(999);
#ifdef SDK
  uint64_t tid;
  SHOW(CALL(roctxGetThreadId)(&tid));
  SHOW(tid == (uint64_t)gettid());
  SHOW(CALL(roctxNameOsThread)("a name longer than the kernel's"));
  SHOW(CALL(roctxNameHsaAgent)("agent", (void *)16));
  SHOW(CALL(roctxNameHipDevice)("card", 3));
  SHOW(CALL(roctxNameHipStream)("copies", (void *)32));
  for (uint64_t whom = 0; whom <= tid; whom += tid) {
    range = CALL(roctxRangeStartA)("into the pause");
    SHOW(CALL(roctxProfilerPause)(whom));
    CALL(roctxRangeStop)(range);
    range = CALL(roctxRangeStartA)("out of the pause");
    SHOW(CALL(roctxRangePushA)("out of the pause"));
    CALL(roctxMarkA)("paused");
    SHOW(CALL(roctxProfilerResume)(whom));
    CALL(roctxRangeStop)(range);
    SHOW(CALL(roctxRangePop)());
    CALL(roctxMarkA)("resumed");
  }
#endif
}

int main(void) { run(); }

/* Makes NVTX's calls through NVIDIA's headers. */
#define _GNU_SOURCE
#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvToolsExtSync.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static nvtxEventAttributes_t named(const char *text) {
  return (nvtxEventAttributes_t){.version = NVTX_VERSION,
                                 .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE,
                                 .messageType = NVTX_MESSAGE_TYPE_ASCII,
                                 .message.ascii = text};
}

static void *end_elsewhere(void *range) {
  nvtxNameOsThreadW(gettid(), L"ender \u00e9");
  nvtxRangeEnd(*(nvtxRangeId_t *)range);
  return NULL;
}

static void plain_calls(void) {
  printf("%d", nvtxRangePushA("outer"));
  printf(" %d", nvtxRangePushW(L"\u00e9\u20ac\U0001f600\xd800"));
  nvtxMarkA(NULL);
  nvtxMarkEx(NULL);
  nvtxRangeId_t range = nvtxRangeStartW(L"across");
  pthread_t thread;
  pthread_create(&thread, NULL, end_elsewhere, &range);
  pthread_join(thread, NULL);
  for (int i = 0; i < 3; i++) printf(" %d", nvtxRangePop());
}

/* The two domains do not nest. */
void run(void) {
  nvtxDomainHandle_t solver = nvtxDomainCreateA("solver");
  char text[] = "step";
  nvtxEventAttributes_t given = named(NULL);
  given.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
  given.message.registered = nvtxDomainRegisterStringA(solver, text);
  strcpy(text, "gone");
  printf(" %d", nvtxRangePushA("default"));
  printf(" %d", nvtxDomainRangePushEx(solver, &given));
  printf(" %d", nvtxRangePop());
  printf(" %d", nvtxDomainRangePop(nvtxDomainCreateW(L"solver")));
  nvtxDomainRangeEnd(solver, nvtxDomainRangeStartEx(solver, &given));
  nvtxDomainDestroy(solver);
}

static void with_attributes(void) {
  nvtxNameCategoryA(4, "loading");
  nvtxEventAttributes_t given = named("rich");
  given.category = 4, given.colorType = NVTX_COLOR_ARGB, given.color = 0xff00ff00;
  given.payloadType = NVTX_PAYLOAD_TYPE_INT32, given.payload.llValue = -5;
  nvtxMarkEx(&given);
  given = named("float"), given.payloadType = NVTX_PAYLOAD_TYPE_FLOAT, given.payload.fValue = 1.5;
  nvtxMarkEx(&given);
  given.size = 8;
  nvtxMarkEx(&given);
}

static nvtxSyncUser_t lock;
static volatile int wanted, taken = 1;

static void *wait_for_lock(void *unused) {
  nvtxDomainSyncUserAcquireStart(lock);
  for (wanted = 1; taken;) continue;
  nvtxDomainSyncUserAcquireSuccess(lock);
  nvtxDomainSyncUserReleasing(lock);
  return unused;
}

__attribute__((noinline)) static void culprit(void) {
  struct timespec used;
  do
    for (volatile int i = 0; i < 1000000; i++) continue;
  while (!clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used) && !used.tv_sec && used.tv_nsec < 200000000);
}

static void own_lock(void) {
  nvtxSyncUserAttributes_t given = {
      NVTX_VERSION, NVTX_SYNCUSER_ATTRIB_STRUCT_SIZE, NVTX_MESSAGE_TYPE_ASCII, {"ticket lock"}};
  lock = nvtxDomainSyncUserCreate(NULL, &given);
  for (int i = 0; i < 1000; i++) {
    if (i) nvtxDomainSyncUserReleasing(lock);
    nvtxDomainSyncUserAcquireStart(lock);
    nvtxDomainSyncUserAcquireSuccess(lock);
  }
  pthread_t thread;
  pthread_create(&thread, NULL, wait_for_lock, NULL);
  while (!wanted) continue;
  culprit();
  nvtxDomainSyncUserReleasing(lock);
  taken = 0;
  pthread_join(thread, NULL);
  nvtxDomainSyncUserDestroy(lock);
}

static void long_texts(void) {
  static char narrow[10000];
  static wchar_t wide[10000];
  for (int i = 0; i < 9999; i++) narrow[i] = 'n', wide[i] = 'w';
  nvtxMarkA(narrow);
  nvtxMarkW(wide);
}

int main(int argc, char **argv) {
  if (argc == 1) plain_calls(), run(), with_attributes();
  else if (!strcmp(argv[1], "lock")) own_lock();
  else long_texts();
}

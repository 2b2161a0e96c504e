/* The probe asks once for each module, or for each name that XL's hooks give; internal/record/selection has the
 * protocol. It keeps no descriptor, and takes no lock: threads that ask at once each get an answer. */
#include "selection.h"
#include "core/module.h"
#include "core/settings.h"
#include "core/system.h"
#include <linux/limits.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>

enum { PATIENCE_SECONDS = 60, MOST_EXCEPTIONS = 1 << 26 };

/* The sorted addresses are those for which `selected` does not hold. */
struct answer {
  struct answer *next;
  uint64_t subject;
  struct {
    uint64_t selected, count;
  } head;
  uint64_t exceptions[];
};

struct question {
  struct sockaddr_un address;
  char path[PATH_MAX];
  char text[2 * PATH_MAX];
};

static struct answer *answers;

static bool transfer(long number, long fd, void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    long step = kernel_call(number, fd, (long)bytes + (long)done, (long)(size - done), MSG_NOSIGNAL, 0, 0);
    if (step <= 0 && step != -EINTR) return false;
    if (step > 0) done += step;
  }
  return true;
}

static bool reach_recorder(long fd, struct sockaddr_un *address) {
  struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
  KERNEL(setsockopt, fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  KERNEL(setsockopt, fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  address->sun_family = AF_UNIX;
  struct builder name = builder_on(address->sun_path + 1, sizeof address->sun_path - 1);
  append(&name, setting("selection="));
  long result;
  do result = KERNEL(connect, fd, address, name.at - (char *)address);
  while (result == -EINTR);
  return !result;
}

static struct answer *converse(long fd, struct question *question, const char *what, const char *subject) {
  struct builder text = builder_on(question->text, sizeof question->text);
  append(&text, setting("selection-key="));
  append(&text, what);
  append(&text, subject);
  struct answer start = {0}, *answer;
  if (!reach_recorder(fd, &question->address) ||
      !transfer(SYS_sendto, fd, question->text, text.at + 1 - question->text) ||
      !transfer(SYS_recvfrom, fd, &start.head, sizeof start.head) || start.head.count > MOST_EXCEPTIONS ||
      !(answer = allocate_pages(sizeof start + start.head.count * sizeof(uint64_t))))
    return NULL;
  answer->head = start.head;
  return transfer(SYS_recvfrom, fd, answer->exceptions, start.head.count * sizeof(uint64_t)) ? answer : NULL;
}

static NOINLINE struct answer *ask(struct thread *thread, const struct module *module, const char *name) {
  struct answer *answer = NULL;
  struct question *question = allocate_pages(sizeof *question);
  long fd = question ? KERNEL(socket, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC) : -ENOMEM;
  if (!failed(fd)) {
    answer = converse(fd, question, module ? "m" : "n", module ? module_path(module, question->path) : name);
    KERNEL(close, fd);
  }
  if (question) KERNEL(munmap, question, sizeof *question);
  if (answer) return answer;
  WARN_ONCE(thread, "holdup could not tell it which functions were selected, so it recorded more; "
                    "run holdup inside the same container, and until this process ends");
  if ((answer = allocate_pages(sizeof *answer))) answer->head.selected = true;
  return answer;
}

static uint64_t hash_bytes(uint64_t hash, struct text text) {
  for (size_t i = 0; i < text.size; i++) hash = hash_with(hash, (uint8_t)text.bytes[i]);
  return hash_with(hash, text.size);
}

/* It holds wherever the module is loaded, and in forked children. */
static uint64_t identity(const struct module *module) {
  uint64_t hash = hash_bytes(hash_bytes('m', text_of(module->name)), module_note(module, "GNU", NT_GNU_BUILD_ID));
  return hash_bytes(hash, (struct text){(const char *)module->segments, module->segment_count * sizeof(ElfW(Phdr))});
}

static const struct answer *answer_for(struct thread *thread, const struct module *module, const char *name) {
  uint64_t subject = module ? identity(module) : hash_bytes('n', text_of(name));
  struct answer *answer = __atomic_load_n(&answers, __ATOMIC_ACQUIRE);
  while (answer && answer->subject != subject) answer = answer->next;
  if (answer || !(answer = ask(thread, module, name))) return answer;
  answer->subject = subject;
  do answer->next = PEEK(answers);
  while (!__sync_bool_compare_and_swap(&answers, answer->next, answer));
  return answer;
}

static bool selects(const struct answer *answer, uint64_t address) {
  if (!answer) return true;
  size_t low = 0, high = answer->head.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (answer->exceptions[middle] < address) low = middle + 1;
    else high = middle;
  }
  return answer->head.selected != (low < answer->head.count && answer->exceptions[low] == address);
}

bool is_selected(struct thread *thread, enum frame_key type, uintptr_t key) {
  struct module module;
  if (!setting("selection=")) return true;
  if (type == KEY_NAME) return selects(answer_for(thread, NULL, (const char *)key), 0);
  if (module_find(thread, key, &module) != MODULE_FOUND) return selects(answer_for(thread, NULL, ""), 0);
  return selects(answer_for(thread, &module, NULL), key - module.bias);
}

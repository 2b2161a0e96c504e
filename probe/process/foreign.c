#include "foreign.h"
#include "core/system.h"
#include "environment.h"
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_PATH = 512, MAX_SCRIPT_DEPTH = 4 };

static bool loader_is_foreign(long fd, const Elf64_Ehdr *header) {
  for (unsigned i = 0; i < header->e_phnum; i++) {
    Elf64_Phdr segment = {0};
    char loader[64] = "";
    if (KERNEL(pread64, fd, &segment, sizeof segment, header->e_phoff + i * sizeof segment) != sizeof segment) break;
    if (segment.p_type != PT_INTERP) continue;
    KERNEL(pread64, fd, loader, smaller(segment.p_filesz, sizeof loader - 1), segment.p_offset);
    return contains(loader, "ld-musl");
  }
  return false;
}

static bool is_runnable(const char *path) {
  struct stat info = {0};
  return !KERNEL(newfstatat, AT_FDCWD, path, &info) && S_ISREG(info.st_mode) && info.st_mode & 0111;
}

static bool file_is_foreign(const char *path) {
  union {
    Elf64_Ehdr header;
    char line[128];
  } start;
  for (int depth = 0; depth < MAX_SCRIPT_DEPTH && is_runnable(path); depth++) {
    long fd = open_to_read(path);
    if (failed(fd)) break;
    long size = KERNEL(read, fd, start.line, sizeof start.line - 1);
    start.line[failed(size) ? 0 : size] = 0;
    bool foreign = size >= (long)sizeof start.header && after_prefix(start.line, ELFMAG) &&
                   (start.header.e_ident[EI_CLASS] != ELFCLASS64 || start.header.e_machine != ELF_MACHINE ||
                    loader_is_foreign(fd, &start.header));
    KERNEL(close, fd);
    if (!after_prefix(start.line, "#!")) return foreign;
    char *end = start.line + 2;
    while (*end == ' ' || *end == '\t') end++;
    for (path = end; (unsigned char)*end > ' ';) end++;
    *end = 0;
  }
  return false;
}

bool is_foreign(const char *program, bool search) {
  if (!word_is_readable((uintptr_t)program & -sizeof(long))) return false; /* The real call says EFAULT. */
  if (!search || contains(program, "/")) return file_is_foreign(program);
  const char *directories = environment_value(environ, "PATH=");
  for (const char *at = directories ? directories : "/bin:/usr/bin";; at++) {
    char candidate[LONGEST_PATH];
    struct builder path = builder_on(candidate, sizeof candidate);
    for (; *at && *at != ':'; at++) append_text(&path, (struct text){at, 1});
    if (path.at > candidate) append(&path, "/");
    append(&path, program);
    if (is_runnable(candidate)) return file_is_foreign(candidate);
    if (!*at) return false;
  }
}

/* Makes calls at a steady rate for ten periods, and compares its peaks in all of them with those in the first. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define UNSEEN __attribute__((no_instrument_function))

enum { DISK, MAPPED, RECORDER, FIGURES, PERIODS = 10, CALLS_A_STEP = 2000 };

__attribute__((noinline)) void call(void) { __asm__ volatile(""); }

UNSEEN static double disk_bytes(const char *path) {
  double bytes = 0;
  struct stat info;
  DIR *dir = opendir(path);
  for (struct dirent *entry; dir && (entry = readdir(dir));)
    if (!fstatat(dirfd(dir), entry->d_name, &info, 0)) bytes += (double)info.st_size;
  if (dir) closedir(dir);
  return bytes;
}

UNSEEN static double status_of(pid_t pid, const char *field) {
  char line[256];
  double value = 0;
  snprintf(line, sizeof line, "/proc/%d/status", pid);
  FILE *status = fopen(line, "r");
  while (status && fgets(line, sizeof line, status))
    if (!strncmp(line, field, strlen(field))) value = strtod(line + strlen(field), NULL);
  if (status) fclose(status);
  return value;
}

int main(int count, char **arguments) {
  static const char *const names[FIGURES] = {"disk", "mapped", "recorder"};
  const char *trace = getenv("HOLDUP_TRACE");
  long steps = count > 1 && trace ? strtol(arguments[1], NULL, 10) : 0;
  double first[FIGURES] = {1, 1, 1}, peak[FIGURES] = {1, 1, 1};
  for (long step = 0; step < PERIODS * steps; step++) {
    for (int i = 0; i < CALLS_A_STEP; i++) call();
    usleep(1000);
    double now[FIGURES] = {disk_bytes(trace), status_of(getpid(), "VmSize:"), status_of(getppid(), "VmHWM:")};
    for (int i = 0; i < FIGURES; i++) {
      if (now[i] > peak[i]) peak[i] = now[i];
      if (step < steps) first[i] = peak[i];
    }
  }
  for (int i = 0; i < FIGURES; i++) printf("%s: %f\n", names[i], peak[i] / first[i]);
}

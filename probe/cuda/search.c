/* The copy that came with the program's own CUDA libraries is best, so the search starts beside those. */
#include "search.h"
#include "core/system.h"
#include "process/environment.h"
#include <linux/limits.h>
#include <unistd.h>

#ifndef HOLDUP_STATIC

#ifdef __x86_64__
#define TARGET "x86_64-linux"
#define MULTIARCH "x86_64-linux-gnu"
#else
#define TARGET "sbsa-linux"
#define MULTIARCH "aarch64-linux-gnu"
#endif

/* Newest first, each with the first branch of the driver that runs it. */
static const struct {
  const char *file;
  unsigned driver;
} versions[] = {
    {"libcupti.so.13", 580},   {"libcupti.so.12", 525},   {"libcupti.so.11.8", 450}, {"libcupti.so.11.7", 450},
    {"libcupti.so.11.6", 450}, {"libcupti.so.11.5", 450}, {"libcupti.so.11.4", 450}, {"libcupti.so.11.3", 450},
    {"libcupti.so.11.2", 450}, {"libcupti.so.11.1", 450}, {"libcupti.so.11.0", 450},
};

static const char *const below_prefix[] = {"/extras/CUPTI/lib64/", "/targets/" TARGET "/lib/", "/lib64/", "/lib/",
                                           "/lib/" MULTIARCH "/"};
static const char *const below_packages[] = {"/nvidia/cu13/lib/", "/nvidia/cuda_cupti/lib/"};
static const char *const beside_library[] = {"/", "/../extras/CUPTI/lib64/", "/../../../extras/CUPTI/lib64/"};
static const char *const in_directory[] = {"/"};

struct search {
  library_loader *load;
  unsigned driver;
  const struct link_map *found;
  uint64_t last_packages; /* a hash of the last directory of Python packages, which hundreds of modules share */
};

static void look_in(struct search *search, struct text base, const char *const *directories, size_t count) {
  static char path[PATH_MAX];
  for (size_t d = 0; base.size && d < count; d++)
    for (size_t v = 0; !search->found && v < COUNT(versions); v++) {
      struct builder out = builder_on(path, sizeof path);
      append_text(&out, base);
      append(&out, directories[d]);
      append(&out, versions[v].file);
      if (versions[v].driver <= search->driver && !KERNEL(faccessat, AT_FDCWD, path, R_OK))
        search->found = search->load(path);
    }
}

#define LOOK_IN(search, base, directories) look_in(search, base, directories, COUNT(directories))

/* The driver's file is called like libcuda.so.580.65.06. Asking the driver would enter it while it starts. */
static unsigned driver_branch(const struct link_map *cuda) {
  const unsigned oldest_known = 300, any = UINT32_MAX;
  char target[256] = "";
  if (cuda) KERNEL(readlinkat, AT_FDCWD, cuda->l_name, target, sizeof target - 1);
  unsigned branch = 0;
  const char *digits = NULL;
  for (const char *at = target; *at && !digits; at++) digits = after_prefix(at, "libcuda.so.");
  for (; digits && *digits >= '0' && *digits <= '9'; digits++) branch = branch * 10 + (*digits - '0');
  return branch < oldest_known ? any : branch;
}

static void look_near(struct search *search, const char *path) {
  struct text directory = {path, 0}, packages = {path, 0};
  uint64_t hash = 0, packages_hash = 0;
  for (const char *at = path; *at; hash = hash_with(hash, *at++)) {
    if (*at == '/') directory.size = at - path;
    const char *end = after_prefix(at, "-packages/");
    if (end) packages.size = end - 1 - path, packages_hash = hash;
  }
  if (packages.size && packages_hash != search->last_packages) {
    search->last_packages = packages_hash;
    LOOK_IN(search, packages, below_packages);
  }
  if (directory.size && after_prefix(path + directory.size, "/libcudart")) LOOK_IN(search, directory, beside_library);
}

static void look_along(struct search *search, const char *list) {
  while (list && *list) {
    struct text directory = {list, 0};
    while (list[directory.size] && list[directory.size] != ':') directory.size++;
    if (*list == '/') LOOK_IN(search, directory, in_directory);
    list += directory.size + (list[directory.size] == ':');
  }
}

const char *cupti_named(void) {
  const char *path = environment_value(environ, CUPTI_VARIABLE "=");
  return path && *path ? path : NULL;
}

const struct link_map *cupti_search(const struct link_map *cuda, library_loader *load) {
  if (cupti_named()) return load(cupti_named());
  struct search search = {load, driver_branch(cuda), NULL, 0};
  for (const struct link_map *map = loaded_objects(); map && !search.found; map = map->l_next)
    look_near(&search, map->l_name);
  look_along(&search, environment_value(environ, "LD_LIBRARY_PATH="));
  static const char *const variables[] = {"CUDA_HOME=", "CUDA_PATH=", "CONDA_PREFIX="};
  static const char *const prefixes[] = {"/usr/local/cuda", "/opt/cuda", "/usr"};
  for (size_t i = 0; i < COUNT(variables); i++)
    LOOK_IN(&search, text_of(environment_value(environ, variables[i])), below_prefix);
  for (size_t i = 0; i < COUNT(prefixes); i++) LOOK_IN(&search, text_of(prefixes[i]), below_prefix);
  return search.found;
}

#endif

/* A file that is not the system's may be gone before the run ends: Java unpacks a library, loads it and deletes it.
 * So each is opened as it is loaded, and the descriptor is passed to the recorder; internal/record/module_files.go has
 * the other end. The probe waits for nothing, and keeps no descriptor. */
#include "module_file.h"
#include "area.h"
#include "loading.h"
#include "system.h"
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

enum { REMEMBERED_VERSIONS = 64 };

static const char own_executable[] = "/proc/self/exe";

/* The versions of the latest libraries without a build id, as they were when loaded. */
static struct {
  uint64_t key;
  struct file_version version;
} loaded[REMEMBERED_VERSIONS];
static uint32_t load_count;

static uint64_t fnv1a(const char *text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (; *text; text++) hash = (hash ^ (unsigned char)*text) * 0x100000001b3;
  return hash;
}

static uint64_t key_of(const struct module *module) { return fnv1a(module->name) ^ module->bias; }

static bool has_build_id(const struct module *module) { return module_note(module, "GNU", NT_GNU_BUILD_ID).size; }

/* A file that is gone gets a size that no ELF file has, so that a later one of its name is not taken for it. */
static NOINLINE struct file_version version_at(const char *path) {
  struct stat info = {0};
  if (KERNEL(newfstatat, AT_FDCWD, path, &info)) return (struct file_version){.size = 1};
  return (struct file_version){info.st_size, info.st_mtim.tv_sec * 1000000000ULL + info.st_mtim.tv_nsec};
}

struct file_version module_file_version(const struct module *module, const char *path) {
  if (*path != '/' || has_build_id(module)) return (struct file_version){0};
  if (module->name == executable_path()) return version_at(own_executable);
  uint64_t key = key_of(module);
  uint32_t newest = __atomic_load_n(&load_count, __ATOMIC_ACQUIRE) - 1;
  for (uint32_t age = 0; age < REMEMBERED_VERSIONS; age++) {
    uint32_t slot = (newest - age) % REMEMBERED_VERSIONS;
    if (loaded[slot].key == key) return loaded[slot].version;
  }
  return version_at(path);
}

#ifndef HOLDUP_STATIC

enum { NOT_CONNECTED_YET = -ENOTCONN };

static void remember_version(const struct link_map *map) {
  struct module module;
  if (module_find(NULL, (uintptr_t)map->l_ld, &module) != MODULE_FOUND || has_build_id(&module)) return;
  uint32_t slot = load_count % REMEMBERED_VERSIONS;
  loaded[slot].version = version_at(map->l_name);
  loaded[slot].key = key_of(&module);
  __atomic_add_fetch(&load_count, 1, __ATOMIC_RELEASE);
}

/* Any user can listen on an abstract socket, so the listener's user is checked. */
static long connect_to_recorder(void) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  struct builder name = builder_on(address.sun_path + 1, sizeof address.sun_path - 1);
  append(&name, "holdup-modules-");
  append_number(&name, fnv1a(image.directory), 16);
  long connection = KERNEL(socket, AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK);
  if (failed(connection)) return -ECONNREFUSED;
  struct ucred peer = {0};
  socklen_t size = sizeof peer;
  if (!KERNEL(connect, connection, &address, name.at - (char *)&address) &&
      !KERNEL(getsockopt, connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) && peer.uid == (uid_t)KERNEL(geteuid, 0))
    return connection;
  KERNEL(close, connection);
  return -ECONNREFUSED;
}

static void send_file(long *connection, const char *path) {
  if (*connection == NOT_CONNECTED_YET) *connection = connect_to_recorder();
  long file = failed(*connection) ? *connection : open_to_read(path);
  if (failed(file)) return;
  struct {
    size_t length;
    int level, type, descriptor;
  } rights = {CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS, (int)file};
  struct iovec one_byte = {(void *)"", 1};
  struct msghdr message = {
      .msg_iov = &one_byte, .msg_iovlen = 1, .msg_control = &rights, .msg_controllen = sizeof rights};
  KERNEL(sendmsg, *connection, &message, MSG_NOSIGNAL);
  KERNEL(close, file);
}

/* The system's files stay, so most processes of a script pay nothing. */
static bool may_vanish(const char *path) {
  return contains(path, "/") && !after_prefix(path, "/usr/") && !after_prefix(path, "/lib/") &&
         !after_prefix(path, "/lib64/");
}

static void hand_over(const struct link_map *first) {
  long connection = NOT_CONNECTED_YET;
  if (first == loaded_objects() && may_vanish(executable_path())) send_file(&connection, own_executable);
  const struct link_map *probe = probe_link_map();
  for (const struct link_map *map = first; map; map = map->l_next) {
    if (map == probe || !may_vanish(map->l_name)) continue;
    remember_version(map);
    send_file(&connection, map->l_name);
  }
  if (!failed(connection)) KERNEL(close, connection);
}

static void hand_over_first_modules(struct thread *thread, bool forked) {
  (void)thread;
  if (!forked) hand_over(loaded_objects());
}
AREA(.image_start = hand_over_first_modules);

static void hand_over_later_modules(const struct load *load) {
  if (!load->at_start && image_recording()) hand_over(load->first);
}
ON_LOAD(LOAD_REMAINDER, hand_over_later_modules);

#endif

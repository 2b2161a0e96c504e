#include "socket.h"
#include "core/settings.h"
#include "core/system.h"
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <linux/unix_diag.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>

struct address {
  union {
    sa_family_t family;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
    struct sockaddr_un local;
  };
  socklen_t size; /* 0 if there is none */
};

/* An IPv6 socket may talk to an IPv4 one, so both must see the same address. */
static void unmap_v4(struct address *address) {
  const uint32_t *words = address->v6.sin6_addr.s6_addr32;
  if (address->family != AF_INET6 || words[0] || words[1] || words[2] != __builtin_bswap32(0xffff)) return;
  address->v4.sin_addr.s_addr = words[3];
  address->family = AF_INET;
}

static void ask_address(long system_call, int fd, struct address *address) {
  address->family = AF_UNSPEC;
  address->size = sizeof address->local;
  /* Under that setting, a seccomp filter would kill the program for the call. */
  if (setting("no-sockets=") || kernel_call(system_call, fd, (long)address, (long)&address->size, 0, 0, 0))
    address->size = 0;
  address->size = smaller(address->size, sizeof address->local);
  unmap_v4(address);
}

static bool copy_address(const struct thread *thread, const void *given, uint32_t size, struct address *address) {
  address->size = smaller(size, sizeof address->local);
  if (!given || size <= sizeof address->family || !can_inspect(thread, given, address->size)) return false;
  for (size_t i = 0; i < sizeof address->local; i++)
    ((volatile char *)address)[i] = (char)(i < address->size ? ((const char *)given)[i] : 0);
  unmap_v4(address);
  return true;
}

static bool is_internet(const struct address *address) {
  return address->family == AF_INET || address->family == AF_INET6;
}

static unsigned port_of(const struct address *address) { return __builtin_bswap16(address->v4.sin_port); }

static uint64_t host_of(const struct address *address) {
  if (address->family == AF_INET) return address->v4.sin_addr.s_addr;
  uint64_t hash = 0;
  for (int i = 0; i < 4; i++) hash = hash_with(hash, address->v6.sin6_addr.s6_addr32[i]);
  return hash;
}

/* As a destination, the wildcard address means this host too. */
static bool is_loopback(const struct address *address) {
  const uint32_t *words = address->v6.sin6_addr.s6_addr32;
  if (address->family == AF_INET6) return !words[0] && !words[1] && !words[2] && __builtin_bswap32(words[3]) <= 1;
  uint32_t host = __builtin_bswap32(address->v4.sin_addr.s_addr);
  return !host || host >> 24 == IN_LOOPBACKNET;
}

/* An abstract name keeps its leading NUL. */
static struct text path_of(const struct address *address) {
  struct text path = {address->local.sun_path, 0};
  size_t most = address->size > sizeof address->family ? address->size - sizeof address->family : 0;
  while (path.size < most && (path.bytes[path.size] || !path.bytes[0])) path.size++;
  return path;
}

/* A server may listen on all addresses, and either side may spell the directory differently. So only the port or the
 * file's name counts. */
static uint64_t service_of(const struct address *address) {
  if (is_internet(address)) return port_of(address);
  struct text path = path_of(address);
  uint64_t hash = 0;
  for (size_t i = 0; i < path.size; i++)
    hash = path.bytes[i] == '/' && path.bytes[0] ? 0 : hash_with(hash + 1, (uint8_t)path.bytes[i]);
  return hash;
}

static uint64_t datagram_key(const struct address *address) {
  uint64_t service = service_of(address);
  return service ? channel_key(is_internet(address) ? UDP_PORT : UNIX_DATAGRAMS, service, 0) : 0;
}

uint64_t listener_at(const struct thread *thread, const void *address, uint32_t size) {
  struct address copy;
  if (!copy_address(thread, address, size, &copy) || (!is_internet(&copy) && copy.family != AF_UNIX)) return 0;
  return channel_key(LISTENER, service_of(&copy), 0);
}

uint64_t receiver_at(const struct thread *thread, const void *address, uint32_t size) {
  struct address copy;
  if (!copy_address(thread, address, size, &copy)) return 0;
  return copy.family == AF_UNIX || (is_internet(&copy) && is_loopback(&copy)) ? datagram_key(&copy) : 0;
}

/* Returns the inode of a Unix socket's peer, 0 if that is closed, or -1 if the kernel does not say. */
static NOINLINE int64_t peer_inode(uint32_t inode) {
  struct {
    struct nlmsghdr header;
    struct unix_diag_req request;
  } question = {
      {sizeof question, SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST},
      {AF_UNIX, .udiag_states = ~0U, .udiag_ino = inode, .udiag_show = UDIAG_SHOW_PEER, .udiag_cookie = {~0U, ~0U}}};
  struct {
    struct nlmsghdr header;
    struct unix_diag_msg socket;
    struct nlattr first;
    uint32_t peer, others[8];
  } answer = {0};
  long fd = KERNEL(socket, AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_SOCK_DIAG);
  if (failed(fd)) return -1;
  /* The kernel would count a write and a read as the program's own I/O. */
  if (!failed(KERNEL(sendto, fd, &question, sizeof question, MSG_NOSIGNAL, 0, 0)))
    KERNEL(recvfrom, fd, &answer, sizeof answer, 0, 0, 0);
  KERNEL(close, fd);
  if (answer.header.nlmsg_type != SOCK_DIAG_BY_FAMILY) return -1;
  return answer.first.nla_type == UNIX_DIAG_PEER ? answer.peer : 0;
}

/* A connection goes by its client's inode, as the server's side has none until it is accepted. */
static void describe_unix(struct descriptor *descriptor, bool named, bool peer_named) {
  bool is_client = descriptor->origin == CONNECTED || (descriptor->origin != ACCEPTED && peer_named && !named);
  int64_t peer = is_client ? 0 : peer_inode(descriptor->inode);
  if (descriptor->origin != ACCEPTED && named == peer_named) is_client = is_client || descriptor->inode < peer;
  uint64_t client = is_client || peer <= 0 ? descriptor->inode : peer;
  enum channel_type type = peer < 0 ? UNKNOWN_CHANNEL : named || peer_named ? CONNECTION : SOCKET_PAIR;
  descriptor->in = channel_key(type, client, is_client);
  descriptor->out = channel_key(type, client, !is_client);
}

static int option_of(int fd, int option) {
  int value = 0;
  socklen_t size = sizeof value;
  KERNEL(getsockopt, fd, SOL_SOCKET, option, &value, &size);
  return value;
}

bool describe_socket(int fd, struct descriptor *descriptor) {
  struct address own, peer;
  ask_address(SYS_getsockname, fd, &own);
  if (!own.size) descriptor->in = descriptor->out = channel_key(UNKNOWN_CHANNEL, image.pid, 0);
  if (!is_internet(&own) && own.family != AF_UNIX) return true;
  ask_address(SYS_getpeername, fd, &peer);
  bool is_unix = own.family == AF_UNIX, is_pair = is_unix && peer.size && !service_of(&own) && !service_of(&peer);
  if (!is_pair && option_of(fd, SO_TYPE) == SOCK_DGRAM) {
    descriptor->in = datagram_key(&own);
    if (peer.size && (is_unix || is_loopback(&peer) || host_of(&own) == host_of(&peer)))
      descriptor->out = datagram_key(&peer);
    return is_unix || descriptor->in; /* The first send gives it a port. */
  }
  if (!peer.size) {
    if (option_of(fd, SO_ACCEPTCONN)) descriptor->in = channel_key(LISTENER, service_of(&own), 0);
    return descriptor->in;
  }
  if (is_unix) {
    describe_unix(descriptor, service_of(&own), service_of(&peer));
  } else {
    uint64_t here = hash_with(host_of(&own), (uint64_t)port_of(&own) << 32);
    uint64_t there = hash_with(host_of(&peer), (uint64_t)port_of(&peer) << 32);
    descriptor->in = channel_key(CONNECTION, there, here);
    descriptor->out = channel_key(CONNECTION, here, there);
  }
  return true;
}

static void append_v6(struct builder *out, const struct in6_addr *host) {
  append(out, "[");
  bool shortened = false;
  for (int i = 0; i < 8; i++) {
    if (!host->s6_addr16[i] && !shortened) {
      while (i < 7 && !host->s6_addr16[i + 1]) i++;
      append(out, out->at[-1] == ':' ? ":" : "::");
      shortened = true;
      continue;
    }
    append_number(out, __builtin_bswap16(host->s6_addr16[i]), 16);
    if (i < 7) append(out, ":");
  }
  append(out, "]");
}

static void append_address(struct builder *out, const struct address *address) {
  if (!is_internet(address)) {
    struct text path = path_of(address);
    if (!path.size) return append(out, "a socket pair");
    if (path.bytes[0]) return append_text(out, path);
    append(out, "@");
    return append_text(out, (struct text){path.bytes + 1, path.size - 1});
  }
  if (address->family == AF_INET6) append_v6(out, &address->v6.sin6_addr);
  for (int i = 0; address->family == AF_INET && i < 4; i++) {
    append(out, i ? "." : "");
    append_number(out, ((const uint8_t *)&address->v4.sin_addr)[i], 10);
  }
  append(out, ":");
  append_number(out, port_of(address), 10);
}

void append_socket_name(struct builder *out, struct channel channel) {
  struct address own, peer;
  const struct descriptor *descriptor = place_of(channel.handle);
  ask_address(SYS_getsockname, channel.handle, &own);
  ask_address(SYS_getpeername, channel.handle, &peer);
  enum channel_type type = type_of(channel.key);
  /* The sender leaves the name to the side that is bound to it. */
  if (type != CONNECTION && type != SOCKET_PAIR && (channel.key & ~(uint64_t)FOR_SPACE) != PEEK(descriptor->in)) return;
  bool serves = type != CONNECTION || !peer.size || PEEK(descriptor->origin) == ACCEPTED;
  if (!serves && PEEK(descriptor->origin) != CONNECTED)
    serves = is_internet(&own) ? port_of(&own) < port_of(&peer) : service_of(&own) != 0;
  if (own.size) append_address(out, serves ? &own : &peer);
}

/* The keys and names of sockets. */
#pragma once
#include "descriptor.h"

/* Sets a socket's keys. Returns false if they are not known yet, as while it connects. */
bool describe_socket(int fd, struct descriptor *descriptor);

/* What a connect to the program's address would wake, and what a datagram to it would. Either may be 0. */
uint64_t listener_at(const struct thread *thread, const void *address, uint32_t size);
uint64_t receiver_at(const struct thread *thread, const void *address, uint32_t size);

/* Appends the server's address, which is how users know a connection. */
void append_socket_name(struct builder *out, struct channel channel);

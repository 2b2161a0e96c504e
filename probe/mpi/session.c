#include "session.h"

static struct mpi_table sessions = {.entry_size = sizeof(struct mpi_entry)};

void mpi_add_session(mpi_handle session) {
  mpi_lock();
  if (!mpi_table_find(&sessions, session)) mpi_table_add(&sessions, session);
  mpi_unlock();
}

void mpi_remove_session(mpi_handle session) {
  mpi_lock();
  struct mpi_entry *entry = mpi_table_find(&sessions, session);
  if (entry) mpi_table_remove(&sessions, entry);
  mpi_unlock();
}

bool mpi_has_session(mpi_handle session) {
  mpi_lock();
  bool found = mpi_table_find(&sessions, session);
  mpi_unlock();
  return found;
}

size_t mpi_count_sessions(void) { return PEEK(sessions.count); }

bool mpi_ask_for_world(mpi_handle *group) {
  if (mpi_has_session(WORLD_MODEL)) return !mpi.Comm_group(mpi.abi.world, group);
  mpi_handle session = 0;
  mpi_lock();
  for (size_t i = 0; i < sessions.bucket_count && !session; i++)
    if (sessions.buckets[i]) session = sessions.buckets[i]->key;
  mpi_unlock();
  return session && mpi.Group_from_session_pset && !mpi.Group_from_session_pset(session, "mpi://WORLD", group);
}

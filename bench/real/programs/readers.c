/* Threads that each query a database of their own in memory, so that they share nothing but SQLite's statistics of its
 * heap. Usage: readers with|without */
#include <pthread.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 32, QUERIES = 2000 };

static void execute(sqlite3 *database, const char *statement) {
  if (sqlite3_exec(database, statement, NULL, NULL, NULL) == SQLITE_OK) return;
  (void)fprintf(stderr, "%s\n", sqlite3_errmsg(database));
  exit(1);
}

static void *query(void *unused) {
  sqlite3 *database;
  sqlite3_open(":memory:", &database);
  execute(database, "create table parts (name, price); insert into parts values ('bolt', 3), ('nut', 2), ('gear', 40)");
  for (int i = 0; i < QUERIES; i++)
    execute(database, "select upper(name), sum(price) from parts where price > 1 group by name order by 2");
  sqlite3_close(database);
  return unused;
}

int main(int argc, char **argv) {
  pthread_t threads[THREADS];
  sqlite3_config(SQLITE_CONFIG_MEMSTATUS, argc > 1 && strcmp(argv[1], "with") == 0);
  for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, query, NULL);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

# shellcheck shell=bash
# By default, SQLite counts each allocation under one mutex. The fix turns those statistics off.
prepare() { cc -O2 -g -pthread -o readers "$PROGRAMS/readers.c" -lsqlite3; }

run() {
  local statistics=with
  [[ $1 == slow ]] || statistics=without
  timed traced ./readers $statistics
}

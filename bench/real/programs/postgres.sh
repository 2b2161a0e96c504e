# shellcheck shell=bash
# Each transaction updates one row, and then runs a query while it holds the row's lock. The fix runs the query first.
PATH=$(printf '%s:' /usr/lib/postgresql/*/bin)$PATH
export PGHOST=127.0.0.1 PGPORT=$PORT PGUSER=bench PGDATABASE=postgres STOP=INT AS=
# PostgreSQL refuses to run as root. In a user namespace it has another id, and can still read holdup's cache.
((UID != 0)) || AS='unshare --user --map-user=1000 --map-group=1000'

prepare() {
  $AS initdb -U bench -A trust --no-sync data >/dev/null
  $AS postgres --single -F -D data postgres >/dev/null <<<'create table hot as select 0 as n'
  local update='update hot set n = n + 1;' query='select count(*) from generate_series(1, 50000);'
  printf '%s\n' 'begin;' "$update" "$query" 'commit;' >slow.sql
  printf '%s\n' 'begin;' "$query" "$update" 'commit;' >fixed.sql
}

run() {
  serve postgres -D data -h 127.0.0.1 -k '' -c fsync=off -c jit=off
  await pg_isready
  timed pgbench -n -c 4 -t 75 -f "$1.sql"
}

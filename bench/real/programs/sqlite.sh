# shellcheck shell=bash
# Two writers run a query inside their write transactions, and wait for each other in the busy handler. The fix runs it before.
prepare() {
  local query='with recursive n(i) as (select 1 union all select i + 1 from n where i < 60000) select sum(i) from n;'
  local insert='insert into log values (1);'
  printf '%s\n' '.timeout 60000' 'pragma synchronous = off;' | tee slow.sql >fixed.sql
  for _ in {1..50}; do
    echo "begin immediate; $query $insert commit;" >>slow.sql
    echo "$query begin immediate; $insert commit;" >>fixed.sql
  done
}

run() {
  rm -f db db-*
  sqlite3 db 'pragma journal_mode = wal; create table log (n);' >/dev/null
  timed traced sh -c "sqlite3 -bail db <$1.sql & sqlite3 -bail db <$1.sql && wait \$!"
}

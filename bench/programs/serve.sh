#!/usr/bin/env bash
# Usage: serve.sh postgres|redis [COMMAND...]
#
# Starts COMMAND, which is the server with or without a tracer, runs the server's own benchmark, and prints the rate. Without a
# command, it only prepares the directory. The servers listen on Unix sockets there, and on no port.
set -euo pipefail
export LC_ALL=C
name=$1
shift
under=()

if [[ $name == postgres ]]; then
  PATH=$(printf '%s:' /usr/lib/postgresql/*/bin)$PATH
  export PGHOST=$PWD/data PGPORT=5432 PGUSER=bench PGDATABASE=postgres
  # PostgreSQL refuses to run as root. In a user namespace it has another id, and can still read holdup's cache.
  ((UID != 0)) || under=(unshare --user --map-user=1000 --map-group=1000)
fi

prepare_postgres() {
  "${under[@]}" initdb -U bench -A trust --no-sync data
  ln -s "$(command -v postgres)" postgres
}
ready_postgres() { pg_isready; }
load_postgres() {
  pgbench --initialize --quiet --scale 4 2>/dev/null
  pgbench --no-vacuum --client 4 --time 1 | awk '$1 == "tps" { print "rate:", $3 }'
}

prepare_redis() { command -v redis-benchmark; }
ready_redis() { redis-cli -s redis.sock ping; }
load_redis() {
  redis-benchmark -s redis.sock -t set,get -n 150000 --csv | awk -F '"' 'NR > 1 { time += 1 / $4 } END { print "rate:", (NR - 1) / time }'
}

if (($# == 0)); then
  "prepare_$name"
  exit
fi

"${under[@]}" "$@" >server.log 2>&1 &
server=$!
trap 'kill -TERM "$server" && wait "$server"' EXIT
until "ready_$name" >/dev/null 2>&1; do
  kill -0 "$server" || { cat server.log >&2 && exit 1; }
  sleep 0.02
done
"load_$name"

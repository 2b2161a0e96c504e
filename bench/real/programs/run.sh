#!/usr/bin/env bash
# Usage: run.sh NAME prepare|slow|fixed
#
# NAME.sh defines two functions, which run in the program's own directory:
#   prepare    makes the inputs, once
#   run FORM   runs the program as it is (slow) or with its fix (fixed)
# run uses `timed traced COMMAND` for a program that ends by itself. For a server it uses `serve COMMAND`, and `timed` on the load.
# If the program says what share of its time it waited, run writes that to the file `logged`.
# A server listens only on a Unix socket, or on 127.0.0.1:$PORT.
set -euo pipefail
export LC_ALL=C
PROGRAMS=$(dirname "$0")

recorder=()
[[ -z $TRACE ]] || recorder=("$HOLDUP" record -o "$TRACE" --)

traced() { "${recorder[@]}" "$@"; }

timed() {
  local start=$EPOCHREALTIME
  "$@" >output
  awk "BEGIN { print $EPOCHREALTIME - $start }" >seconds
}

# serve starts a server, which gets $STOP when the script ends. $AS is a command to start it under.
serve() {
  ${AS:-} "${recorder[@]}" "$@" >server.log 2>&1 &
  server=$!
  trap 'kill -"${STOP:-TERM}" "$server" && wait "$server" || true' EXIT
}

# await repeats a command until it succeeds, and fails if the server has ended.
await() {
  until "$@" >/dev/null 2>&1; do
    kill -0 "$server" || { cat server.log >&2 && exit 1; }
    sleep 0.02
  done
}

# words prints so many bytes of text that compresses as prose does.
words() {
  awk -v size="$1" 'BEGIN { for (srand(1); size > 0; size -= 7) printf "%06x ", int(rand() * rand() * 4096) * 4093 }'
}

# shellcheck source=/dev/null
source "$PROGRAMS/$1.sh"
if [[ $2 == prepare ]]; then prepare; else run "$2"; fi

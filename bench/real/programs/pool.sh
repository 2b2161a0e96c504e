# shellcheck shell=bash
# The longest task is the last in the list. The fix sorts the tasks, longest first.
prepare() { :; }
run() { timed traced /usr/bin/python3 "$PROGRAMS/pool.py" "$1"; }

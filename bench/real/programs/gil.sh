# shellcheck shell=bash
# Two threads highlight source files with Pygments, which is pure Python. The fix uses two processes.
prepare() { :; }
run() { timed traced /usr/bin/python3 "$PROGRAMS/gil.py" "$1"; }

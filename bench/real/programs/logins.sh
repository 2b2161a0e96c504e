# shellcheck shell=bash
# An asyncio service checks passwords with bcrypt in two threads, and holds the lock on its SQLite connection
# meanwhile. The fix takes the check out of the lock.
prepare() { :; }
run() { timed traced /usr/bin/python3 "$PROGRAMS/logins.py" "$1"; }

# shellcheck shell=bash
# Two threads that never wait for each other, beside the JVM's own twenty.
prepare() { javac -d . "$PROGRAMS/Indexer.java"; }
run() { timed traced java Indexer fixed; }

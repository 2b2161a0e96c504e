# shellcheck shell=bash
# Two threads do most of their work inside one monitor. The fix gives each an index of its own.
prepare() { javac -d . "$PROGRAMS/Indexer.java"; }
run() { timed traced java -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit -XX:+PreserveFramePointer Indexer "$1"; }

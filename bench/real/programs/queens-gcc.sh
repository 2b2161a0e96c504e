# shellcheck shell=bash
# The search makes a task for every queen. The fix is a cut-off after the third row.
prepare() { ${COMPILER:-gcc} -O2 -g -fopenmp -o queens "$PROGRAMS/queens.c"; }

run() {
  local rows=12
  [[ $1 == slow ]] || rows=3
  timed traced ./queens $rows
}

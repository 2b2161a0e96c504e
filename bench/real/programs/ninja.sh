# shellcheck shell=bash
# The longest step has a needless order-only input, so it starts last and then runs alone. The fix drops that input.
prepare() {
  words 2000000 >large
  words 1000000 >small
  local short='' long=$'build large.xz: xz large\n'
  for step in {1..32}; do short+="build $step.gz: gzip small"$'\n'; done
  # shellcheck disable=SC2016 # ninja expands these
  local rules=$'rule xz\n  command = xz -T1 -6 <$in >$out\nrule gzip\n  command = gzip -9 <$in >$out\n'
  echo "$rules$short${long%$'\n'} || 32.gz" >slow.ninja
  echo "$rules$long$short" >fixed.ninja
}

run() {
  rm -f ./*.gz ./*.xz .ninja_log
  timed traced ninja -j2 -f "$1.ninja"
}

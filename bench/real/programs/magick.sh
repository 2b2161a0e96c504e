# shellcheck shell=bash
# Each step of GraphicsMagick makes a new image, which glibc maps afresh. The fix lets glibc keep the memory.
prepare() { :; }

run() {
  local steps=()
  for _ in {1..30}; do steps+=(-roll +5+5); done
  [[ $1 == slow ]] || export MALLOC_MMAP_MAX_=0 MALLOC_TRIM_THRESHOLD_=-1
  timed traced gm convert -size 2400x2400 xc:gray "${steps[@]}" null:
}

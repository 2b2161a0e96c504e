# shellcheck shell=bash
# One thread computes. V8's and libuv's pools have next to nothing to do.
prepare() { :; }
run() {
  timed traced node -e '
    require("fs").readFile("/proc/self/status", () => {
      let sum = 0;
      for (let i = 0; i < 2e7; i++) sum += JSON.stringify([i]).length;
      console.log(sum);
    })'
}

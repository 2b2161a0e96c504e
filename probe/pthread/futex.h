#pragma once

/* Makes a futex call that came through syscall(), which is how Rust, libstdc++ and oneTBB wait. */
long traced_futex(const long arguments[6], const void *site);

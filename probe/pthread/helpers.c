/* Calls in which libc starts a thread of its own. Since 2.34 it sets its handler for the sampling signal
 * along with the first thread, which would end all sampling. */
#include "core/sampler.h"
#include "io/words.h"

#define STARTS_THREAD(name)                                                                                            \
  static long wrap_##name(WORDS) {                                                                                     \
    long result = REAL_AS(word_function, name, "GLIBC_2.34")(PASS);                                                    \
    if (image_recording()) sampler_claim_signal();                                                                     \
    return result;                                                                                                     \
  }                                                                                                                    \
  EXPORT_VERSION(wrap_##name, name, "@GLIBC_2.34")

STARTS_THREAD(timer_create);
STARTS_THREAD(mq_notify);
STARTS_THREAD(getaddrinfo_a);
STARTS_THREAD(aio_read);
STARTS_THREAD(aio_read64);
STARTS_THREAD(aio_write);
STARTS_THREAD(aio_write64);
STARTS_THREAD(aio_fsync);
STARTS_THREAD(aio_fsync64);
STARTS_THREAD(lio_listio);
STARTS_THREAD(lio_listio64);

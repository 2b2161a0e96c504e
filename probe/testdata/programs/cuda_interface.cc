/* Holds probe/cuda/interface.h to NVIDIA's headers: it compiles only if they agree. It is C++ for the sake of taking
 * the functions' types apart. RECORDS lists the versions of the records that these headers have. */
#include <cupti.h>
#include <type_traits>

#include "cuda/interface.h"

#define SAME(ours, theirs) static_assert((long)(ours) == (long)(theirs), #ours);

SAME(RESULT_NO_MORE_RECORDS, CUPTI_ERROR_MAX_LIMIT_REACHED)
SAME(RESULT_NOT_INITIALIZED, CUPTI_ERROR_NOT_INITIALIZED)
SAME(RESULT_HAS_SUBSCRIBER, CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
SAME(0, CUPTI_SUCCESS)
SAME(0, CUDA_SUCCESS)
SAME(0, cudaSuccess)
SAME(CUDA_NOT_READY, CUDA_ERROR_NOT_READY)
SAME(CUDA_NOT_READY, cudaErrorNotReady)
SAME(CAPTURE_RELAXED, CU_STREAM_CAPTURE_MODE_RELAXED)
SAME(DOMAIN_DRIVER, CUPTI_CB_DOMAIN_DRIVER_API)
SAME(DOMAIN_RUNTIME, CUPTI_CB_DOMAIN_RUNTIME_API)
SAME(SITE_ENTRY, CUPTI_API_ENTER)
SAME(SITE_EXIT, CUPTI_API_EXIT)
SAME(FLUSH_FINISHED, CUPTI_ACTIVITY_FLAG_NONE)
SAME(FLUSH_EVERYTHING, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED)
SAME(RECORD_COPY, CUPTI_ACTIVITY_KIND_MEMCPY)
SAME(RECORD_SET, CUPTI_ACTIVITY_KIND_MEMSET)
SAME(RECORD_KERNEL, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
SAME(RECORD_PEER_COPY, CUPTI_ACTIVITY_KIND_MEMCPY2)
SAME(RECORD_EVENT, CUPTI_ACTIVITY_KIND_CUDA_EVENT)
SAME(RECORD_WAIT, CUPTI_ACTIVITY_KIND_SYNCHRONIZATION)
SAME(WAIT_FOR_EVENT, CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_EVENT_SYNCHRONIZE)
SAME(WAIT_IN_STREAM, CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_STREAM_WAIT_EVENT)
SAME(WAIT_FOR_STREAM, CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_STREAM_SYNCHRONIZE)
SAME(WAIT_FOR_CONTEXT, CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_CONTEXT_SYNCHRONIZE)
SAME(UINT32_MAX, (uint32_t)CUPTI_SYNCHRONIZATION_INVALID_VALUE)
SAME(PLACE_PAGEABLE, CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE)
SAME(PLACE_PINNED, CUPTI_ACTIVITY_MEMORY_KIND_PINNED)
SAME(PLACE_DEVICE, CUPTI_ACTIVITY_MEMORY_KIND_DEVICE)
SAME(PLACE_ARRAY, CUPTI_ACTIVITY_MEMORY_KIND_ARRAY)
SAME(PLACE_MANAGED, CUPTI_ACTIVITY_MEMORY_KIND_MANAGED)
SAME(PLACE_DEVICE_STATIC, CUPTI_ACTIVITY_MEMORY_KIND_DEVICE_STATIC)
SAME(PLACE_MANAGED_STATIC, CUPTI_ACTIVITY_MEMORY_KIND_MANAGED_STATIC)
SAME(UUID_SIZE, sizeof(CUuuid))
SAME(CUPTI_API_VERSION >= FIRST_CUPTI_OF_12_8, CUDA_VERSION >= 12080)
static_assert(CUPTI_API_VERSION >= OLDEST_CUPTI && CUPTI_API_VERSION < FIRST_UNKNOWN_CUPTI, "the version");
static_assert((long)CUPTI_DRIVER_TRACE_CBID_SIZE <= MOST_FUNCTIONS &&
                  (long)CUPTI_RUNTIME_TRACE_CBID_SIZE <= MOST_FUNCTIONS,
              "the functions");

#define FIELD(our_type, ours, their_type, theirs)                                                                      \
  static_assert(offsetof(our_type, ours) == offsetof(their_type, theirs) &&                                            \
                    sizeof(our_type::ours) == sizeof(their_type::theirs),                                              \
                #their_type " " #theirs);

FIELD(api_call, site, CUpti_CallbackData, callbackSite)
FIELD(api_call, function, CUpti_CallbackData, functionName)
FIELD(api_call, result, CUpti_CallbackData, functionReturnValue)
FIELD(api_call, kernel, CUpti_CallbackData, symbolName)
FIELD(api_call, correlation, CUpti_CallbackData, correlationId)

#define IN_STREAM(ours, theirs)                                                                                        \
  FIELD(ours, kind, theirs, kind)                                                                                      \
  FIELD(ours, context, theirs, contextId)                                                                              \
      FIELD(ours, stream, theirs, streamId) static_assert(sizeof(theirs) <= RECORD_ROOM, #theirs);
#define OPERATION(ours, theirs)                                                                                        \
  IN_STREAM(ours, theirs)                                                                                              \
  FIELD(ours, start, theirs, start) FIELD(ours, end, theirs, end) FIELD(ours, device, theirs, deviceId)
#define KERNEL(theirs)                                                                                                 \
  OPERATION(kernel_record, theirs)                                                                                     \
  FIELD(kernel_record, correlation, theirs, correlationId) FIELD(kernel_record, name, theirs, name)
#define TRANSFER(theirs, id)                                                                                           \
  OPERATION(copy_record, theirs) FIELD(copy_record, bytes, theirs, bytes) FIELD(copy_record, id, theirs, correlationId)
#define PLACES(theirs) FIELD(copy_record, from, theirs, srcKind) FIELD(copy_record, to, theirs, dstKind)
#define COPY(theirs) TRANSFER(theirs, correlation) PLACES(theirs)
#define PEER_COPY(theirs) TRANSFER(theirs, peer_correlation) PLACES(theirs)
#define SET(theirs) TRANSFER(theirs, correlation)
#define EVENT(theirs)                                                                                                  \
  IN_STREAM(event_record, theirs)                                                                                      \
  FIELD(event_record, correlation, theirs, correlationId) FIELD(event_record, event, theirs, eventId)
#define WAIT(theirs)                                                                                                   \
  IN_STREAM(wait_record, theirs)                                                                                       \
  FIELD(wait_record, correlation, theirs, correlationId) FIELD(wait_record, event, theirs, cudaEventId)                \
      FIELD(wait_record, target, theirs, type)

RECORDS

/* Two functions can be called alike if their parameters have the same sizes, as far down as both know them. */
template <class A, class B, class = void>
struct Alike : std::bool_constant<sizeof(A) == sizeof(B) && !std::is_pointer_v<A> && !std::is_pointer_v<B>> {};
template <> struct Alike<void, void> : std::true_type {};
template <class A, class B> constexpr bool point_alike() {
  if constexpr (std::is_void_v<A> || std::is_class_v<B>) return true;
  else return Alike<std::remove_const_t<A>, std::remove_const_t<B>>::value;
}
template <class A, class B> struct Alike<A *, B *> : std::bool_constant<point_alike<A, B>()> {};
template <class R, class... A, class S, class... B>
struct Alike<R(A...), S(B...)> : std::conjunction<Alike<R, S>, Alike<A, B>...> {};

#define FUNCTION(member, name, ...) static_assert(Alike<int(__VA_ARGS__), decltype(name)>::value, #name);
CUPTI_FUNCTIONS(FUNCTION)
DRIVER_FUNCTIONS(FUNCTION)
#if CUDA_VERSION >= 13000
NEWER_CUPTI_FUNCTIONS(FUNCTION)
#endif
static_assert(!Alike<int(uint32_t *), decltype(cuptiGetTimestamp)>::value, "the comparison tells widths apart");

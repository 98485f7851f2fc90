/* clsort: stable sorting on any OpenCL device. This is the whole C interface, valid as C99.
 *
 * A request says what to do and how items are laid out. clsort_run carries it out on host arrays;
 * a plan carries it out on device buffers, as often as needed and without waiting.
 *
 * Zero is the default of every field. A descriptor's first field is its own sizeof, so that later
 * versions can add fields. */
#ifndef CLSORT_CLSORT_H
#define CLSORT_CLSORT_H

/* NOLINTBEGIN(modernize-*): this header is C. */
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define CLSORT_API __attribute__((visibility("default")))
#else
#define CLSORT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* What cl_command_queue, cl_event and cl_mem point to, so that no OpenCL header is needed. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
struct _cl_command_queue;
struct _cl_event;
struct _cl_mem;
/* NOLINTEND(bugprone-reserved-identifier) */

/* ---- Limits */

#define CLSORT_MAX_KEYS 1024
#define CLSORT_MAX_SEARCH_KEYS 24  /* a 128-bit key counts as two */
#define CLSORT_MAX_KEY_BYTES 16384 /* of all keys together */
#define CLSORT_MAX_ARRAYS 4096
#define CLSORT_MAX_ITEM_SIZE (UINT32_C(1) << 30)
#define CLSORT_MAX_COUNT (UINT64_C(1) << 48) /* items, segments, queries and key_limit */
#define CLSORT_MAX_BYTES (UINT64_C(1) << 56) /* of all arrays together */
/* The host memory that one call pins for its copies to a GPU, at most. */
#define CLSORT_MAX_PINNED_BYTES (UINT64_C(64) << 20)

/* ---- Errors */

typedef enum clsort_status {
  CLSORT_OK = 0,
  CLSORT_INVALID_ARGUMENT = 1, /* nothing was written */
  CLSORT_NO_DEVICE = 2,
  CLSORT_OUT_OF_MEMORY = 3, /* the input is intact */
  CLSORT_BUILD_FAILED = 4,  /* the input is intact; the message holds the compiler's log */
  CLSORT_DEVICE_ERROR = 5,
  CLSORT_OUT_OF_RANGE = 6, /* from clsort_plan_check: a number on the device was out of range */
  CLSORT_INTERNAL_ERROR = 7
} clsort_status;

/* Why this thread's last failed call failed. Valid until its next call. */
CLSORT_API const char* clsort_error_message(void);

/* "major.minor.patch" */
CLSORT_API const char* clsort_version(void);

/* ---- Devices and contexts */

typedef struct clsort_device_info {
  size_t size;
  size_t index; /* what selects it in clsort_context_options.device */
  char name[256];
  char platform[256];
  char driver[256];
  int is_gpu;
  int shares_host_memory;
  uint32_t compute_units;
  uint64_t memory; /* bytes */
} clsort_device_info;

/* With no OpenCL driver the count is 0. */
CLSORT_API clsort_status clsort_device_count(size_t* count);
CLSORT_API clsort_status clsort_device_describe(size_t index, clsort_device_info* info);

typedef enum clsort_log_level {
  CLSORT_LOG_DEFAULT = 0, /* as CLSORT_LOG says; else off */
  CLSORT_LOG_TRACE = 1,   /* times every launch, and so waits for each */
  CLSORT_LOG_DEBUG = 2,
  CLSORT_LOG_INFO = 3,
  CLSORT_LOG_WARNING = 4,
  CLSORT_LOG_OFF = 5
} clsort_log_level;

typedef struct clsort_context_options {
  size_t size;
  /* An index, "gpu", "cpu" or part of a name. NULL: CLSORT_DEVICE, else the best device. */
  const char* device;
  /* Use this queue, its device and its OpenCL context instead of opening a device. */
  struct _cl_command_queue* queue;
  /* NULL: CLSORT_CACHE_DIR, else "clsort" in the XDG cache folder. "": no disk cache. */
  const char* cache_dir;
  /* The kernel shape, "gpu" or "cpu". NULL: CLSORT_SHAPE, else the one that suits the device. */
  const char* shape;
  /* "name=value,..." over the device's tuning. NULL: CLSORT_TUNING. Never changes a result. */
  const char* tuning;
  /* The most bytes that one clsort_run may have on the device, data and scratch together. Larger
   * arrays are sorted in parts. */
  uint64_t memory_limit;
  /* Use only this many of the host's cores, to leave the rest to other processes. */
  uint32_t max_cores;
  clsort_log_level log_level;
  /* Takes the log, which otherwise goes to standard error. */
  void (*log)(void* log_data, clsort_log_level level, const char* message);
  void* log_data;
} clsort_context_options;

/* A device, its compiled programs and reusable memory. Threads may share one. */
typedef struct clsort_context clsort_context;

/* options may be NULL. */
CLSORT_API clsort_status clsort_context_create(const clsort_context_options* options,
                                               clsort_context** context);
/* Its plans stay usable. NULL is allowed. */
CLSORT_API void clsort_context_destroy(clsort_context* context);
/* Frees the memory that clsort_run keeps between calls. */
CLSORT_API clsort_status clsort_context_release_memory(clsort_context* context);
CLSORT_API clsort_status clsort_context_device(const clsort_context* context,
                                               clsort_device_info* info);
/* The tuning in effect, saved and given, as clsort_context_options.tuning takes it. The text is
 * valid until this thread's next call. */
CLSORT_API clsort_status clsort_context_tuning(const clsort_context* context, const char** tuning);
/* The context's queue, not retained. */
CLSORT_API struct _cl_command_queue* clsort_context_queue(const clsort_context* context);

/* Removes the cached programs from a folder, named as in clsort_context_options.cache_dir. */
CLSORT_API clsort_status clsort_clear_cache(const char* cache_dir);

/* Measures tile sizes and the bitonic limit on the context's device, for up to about so many
 * seconds (0: a minute), and saves the best in its cache folder, where contexts created later find
 * them. Each trial is logged at CLSORT_LOG_INFO. The report is text for people, valid until this
 * thread's next call; it may be NULL. */
CLSORT_API clsort_status clsort_tune(clsort_context* context, double seconds, const char** report);

/* ---- Requests */

typedef enum clsort_type {
  CLSORT_UINT8 = 1,
  CLSORT_UINT16 = 2,
  CLSORT_UINT32 = 3,
  CLSORT_UINT64 = 4,
  CLSORT_UINT128 = 5, /* low word first */
  CLSORT_INT8 = 6,
  CLSORT_INT16 = 7,
  CLSORT_INT32 = 8,
  CLSORT_INT64 = 9,
  CLSORT_FLOAT16 = 10,
  CLSORT_BFLOAT16 = 11,
  CLSORT_FLOAT32 = 12,
  CLSORT_FLOAT64 = 13,
  CLSORT_BYTES = 14 /* clsort_key.length bytes, compared as memcmp does */
} clsort_type;

/* The bytes that a key of this type takes; 0 for CLSORT_BYTES and for what is no type. */
CLSORT_API size_t clsort_type_size(clsort_type type);

enum clsort_key_flags {
  CLSORT_DESCENDING = 1,  /* ties still keep their input order, and NaNs still come last */
  CLSORT_TOTAL_ORDER = 2, /* floats in IEEE 754 totalOrder rather than NumPy's order */
  CLSORT_BIG_ENDIAN = 4   /* stored with the most significant byte first */
};

/* Where a key lies in an item, at any alignment, and how it orders. */
typedef struct clsort_key {
  clsort_type type;
  uint32_t flags; /* clsort_key_flags */
  size_t offset;  /* bytes from the start of the item */
  size_t length;  /* for CLSORT_BYTES only */
  size_t array;   /* which of the request's arrays holds it */
} clsort_key;

typedef enum clsort_operation {
  /* Moves every array into the order of the keys. */
  CLSORT_SORT = 0,
  /* Only reads the arrays: indices[i] is the input position of the item that sorts to place i. */
  CLSORT_ARGSORT = 1,
  /* Takes no keys and reads the indices: destination[i] = source[indices[i]] in every array. */
  CLSORT_GATHER = 2,
  /* Reads one sorted array, and queries laid out like its items: indices[i] is the number of items
   * that sort before query i (LEFT), or before or with it (RIGHT). */
  CLSORT_SEARCH_LEFT = 3,
  CLSORT_SEARCH_RIGHT = 4
} clsort_operation;

/* All give the same bytes. */
typedef enum clsort_algorithm {
  CLSORT_AUTO = 0,
  CLSORT_BITONIC = 1,
  CLSORT_RADIX = 2
} clsort_algorithm;

enum clsort_request_flags {
  /* Order by bits [bits_begin, bits_end) of the one unsigned key. */
  CLSORT_BIT_RANGE = 1,
  /* For plans; clsort_run sees these three from its data. */
  CLSORT_WITH_INDICES = 2, /* a sort also writes the indices that argsort would */
  CLSORT_WITH_INVERSE = 4, /* inverse[p] is the place that input item p sorts to */
  CLSORT_WITH_STARTS = 8,  /* starts[k] is the number of keys below k, for k in [0, key_limit] */
  /* The plan allocates no scratch: every enqueue brings clsort_plan_scratch_size bytes. */
  CLSORT_CALLER_SCRATCH = 16,
  /* The indices and the inverse that a sort or an argsort writes count from 1, as in Fortran. */
  CLSORT_ONE_BASED = 32
};

typedef struct clsort_request {
  size_t size;
  clsort_operation operation;
  uint32_t flags;         /* clsort_request_flags */
  const clsort_key* keys; /* the most significant first */
  size_t key_count;
  const size_t* item_sizes; /* bytes per item, for each array */
  size_t array_count;
  uint32_t bits_begin;
  uint32_t bits_end;
  uint64_t segment_size; /* sort each so many items on their own; the last may be fewer */
  size_t offset_size;    /* bytes per segment offset: 4 or 8 (the default) */
  size_t index_size;     /* bytes per entry of indices, inverse and starts: 4 or 8 (the default) */
  /* For starts, which need one ascending unsigned key, or bit range, and no segments. Keys from
   * key_limit up lie past starts[key_limit]. */
  uint64_t key_limit;
  clsort_algorithm algorithm;
  /* For plans; clsort_run sees these from its data. */
  uint64_t max_count;
  uint64_t max_segments; /* above 0, every enqueue brings segment offsets */
} clsort_request;

/* The steps that a plan for this request takes, as text valid until this thread's next call. */
CLSORT_API clsort_status clsort_explain(clsort_context* context, const clsort_request* request,
                                        const char** text);
/* The device memory that such a plan needs beside its data. Neither call compiles anything. */
CLSORT_API clsort_status clsort_scratch_size(clsort_context* context, const clsort_request* request,
                                             uint64_t* bytes);

/* ---- Host arrays */

typedef struct clsort_host_array {
  const void* source;
  /* The source itself to work in place; else apart from all others. NULL where it is only read. */
  void* destination;
} clsort_host_array;

/* What lies past the count, or outside all segments, is untouched in every output. */
typedef struct clsort_host_data {
  size_t size;
  uint64_t count;
  const clsort_host_array* arrays; /* as many as the request has */
  /* segment_count + 1 ascending offsets. Indices still count from the start of the array. */
  const void* offsets;
  uint64_t segment_count;
  void* indices;
  void* inverse;
  void* starts;
  const void* queries;
  uint64_t query_count;
} clsort_host_data;

/* Carries out a request on host arrays of any size, and returns when it is done. */
CLSORT_API clsort_status clsort_run(clsort_context* context, const clsort_request* request,
                                    const clsort_host_data* data);

/* clsort_run for the plainest case: an array of numbers, ascending, in place. */
CLSORT_API clsort_status clsort_sort(clsort_context* context, clsort_type type, void* keys,
                                     uint64_t count);

/* ---- Device buffers */

typedef struct clsort_buffer {
  struct _cl_mem* memory; /* NULL: not given */
  /* In bytes. A multiple of the largest power of two, up to 8, that divides the item size. */
  uint64_t offset;
} clsort_buffer;

typedef struct clsort_device_array {
  clsort_buffer source;
  clsort_buffer destination; /* as in clsort_host_array */
} clsort_device_array;

/* As clsort_host_data, and: */
typedef struct clsort_device_data {
  size_t size;
  uint64_t count;
  /* An unsigned number that replaces count, read on the device. The buffers must then hold
   * max_count items. */
  clsort_buffer device_count;
  size_t device_count_size; /* 4 (the default) or 8 */
  const clsort_device_array* arrays;
  clsort_buffer offsets;
  uint64_t segment_count;
  clsort_buffer indices;
  clsort_buffer inverse;
  clsort_buffer starts;
  clsort_buffer queries;
  uint64_t query_count;
  clsort_buffer scratch; /* with CLSORT_CALLER_SCRATCH; its offset is a multiple of 256 */
} clsort_device_data;

typedef struct clsort_plan clsort_plan;

/* Builds and warms the kernels and secures the scratch, for up to request->max_count items. */
CLSORT_API clsort_status clsort_plan_create(clsort_context* context, const clsort_request* request,
                                            clsort_plan** plan);
/* Work already enqueued still completes. NULL is allowed. */
CLSORT_API void clsort_plan_destroy(clsort_plan* plan);

/* As clsort_explain and clsort_scratch_size. They differ from those only where a kernel, once
 * built, did not fit the device and the plan was made again. */
CLSORT_API clsort_status clsort_plan_explain(const clsort_plan* plan, const char** text);
CLSORT_API clsort_status clsort_plan_scratch_size(const clsort_plan* plan, uint64_t* bytes);

/* Compiles nothing, allocates no device memory and never waits for the device. A plan's enqueues
 * run one after another, whatever their queues or threads.
 * queue may be NULL for the context's. done may be NULL; else the caller releases the event. */
CLSORT_API clsort_status clsort_plan_enqueue(clsort_plan* plan, struct _cl_command_queue* queue,
                                             const clsort_device_data* data, uint32_t wait_count,
                                             struct _cl_event* const* wait_list,
                                             struct _cl_event** done);

/* Waits for the plan's enqueues. Returns CLSORT_OUT_OF_RANGE if, since the last check, a count, an
 * offset or an index on the device was too large, and so clamped, or offsets went backwards, in
 * which case that enqueue wrote nothing. */
CLSORT_API clsort_status clsort_plan_check(clsort_plan* plan);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif

/* clsort_mpi: a stable sort of host arrays that are spread over MPI ranks. Valid as C99.
 *
 * Every call that returns a status is collective, and returns the same status and message on all
 * ranks. A failure of MPI itself ends the job. */
#ifndef CLSORT_CLSORT_MPI_H
#define CLSORT_CLSORT_MPI_H

/* NOLINTBEGIN(modernize-*): this header is C. */
#include <clsort/clsort.h>
#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Why this thread's last failed clsort_mpi call failed, and on which rank. */
CLSORT_API const char* clsort_mpi_error_message(void);

/* A duplicate of a communicator, this rank's device, and reusable memory. One call at a time. */
typedef struct clsort_mpi_context clsort_mpi_context;

/* Where options (which may be NULL) leave it open, the ranks on a node spread over its GPUs, or
 * divide its cores among them. */
CLSORT_API clsort_status clsort_mpi_context_create(MPI_Comm comm,
                                                   const clsort_context_options* options,
                                                   clsort_mpi_context** context);
/* The same, from a Fortran handle. */
CLSORT_API clsort_status clsort_mpi_context_create_f(MPI_Fint comm,
                                                     const clsort_context_options* options,
                                                     clsort_mpi_context** context);
/* Collective, unless MPI has been finalized. NULL is allowed. */
CLSORT_API void clsort_mpi_context_destroy(clsort_mpi_context* context);
/* Frees the memory that this rank keeps between sorts. Not collective. */
CLSORT_API void clsort_mpi_context_release_memory(clsort_mpi_context* context);
/* This rank's context, for sorts of its own. It lasts as long as the MPI context. */
CLSORT_API clsort_context* clsort_mpi_context_local(const clsort_mpi_context* context);

/* What a sort cost this rank. Times include the wait for the slowest rank. */
typedef struct clsort_mpi_report {
  size_t size;
  double first_sort_seconds;
  double splitter_seconds;
  double exchange_seconds;
  double second_sort_seconds;
  uint64_t splitter_rounds;
  uint64_t splitter_bytes; /* given to collectives, over all rounds */
  uint64_t exchange_bytes; /* sent to other ranks */
} clsort_mpi_report;

typedef struct clsort_mpi_data {
  size_t size;
  uint64_t count; /* of the items that this rank gives; may be 0 */
  /* As many as the request has. Each destination has room for the items that this rank wants. */
  const clsort_host_array* arrays;
  /* How many items this rank wants back. NULL: as many as it gives. */
  const uint64_t* wanted;
  clsort_mpi_report* report; /* may be NULL */
} clsort_mpi_data;

/* Leaves the ranks, in turn, with the order of all their items; ties keep the order of (rank,
 * position). The request is a CLSORT_SORT without segments, and the same on all ranks.
 *
 * After an error the sources are intact, with one exception: if a device fails in the last phase of
 * a sort in place, each rank has its own items back, sorted. Another try gives the same result. */
CLSORT_API clsort_status clsort_mpi_sort(clsort_mpi_context* context, const clsort_request* request,
                                         const clsort_mpi_data* data);

/* For a rank that cannot make its call to clsort_mpi_sort: makes that call fail on all ranks, for
 * this reason, so that none is left waiting. */
CLSORT_API clsort_status clsort_mpi_decline(clsort_mpi_context* context, clsort_status status,
                                            const char* reason);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif

/* The C interface, as C99: the last rank collects everyone's keys into another array. */
#include <clsort/clsort_mpi.h>
#include <stdio.h>

enum { count = 5, most_ranks = 8 };

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks > most_ranks) return 1;

  int32_t keys[count];
  int32_t sorted[count * most_ranks] = {0};
  for (int i = 0; i < count; ++i) keys[i] = (count - 1 - i) * ranks + rank;
  const uint64_t wanted = rank == ranks - 1 ? (uint64_t)(count * ranks) : 0;
  const clsort_key key = {.type = CLSORT_INT32};
  const size_t item_size = sizeof keys[0];
  const clsort_request request = {sizeof request, .keys = &key, .key_count = 1,
                                  .item_sizes = &item_size, .array_count = 1};
  const clsort_host_array array = {keys, sorted};
  const clsort_mpi_data data = {sizeof data, .count = count, .arrays = &array, .wanted = &wanted};

  clsort_mpi_context* context = NULL;
  int failed =
      clsort_mpi_context_create(MPI_COMM_WORLD, NULL, &context) != CLSORT_OK ||
      clsort_mpi_sort(context, &request, rank == 0 ? NULL : &data) != CLSORT_INVALID_ARGUMENT ||
      clsort_mpi_sort(context, &request, &data) != CLSORT_OK;
  if (failed) fprintf(stderr, "%s\n", clsort_mpi_error_message());
  for (int i = 0; i < (int)wanted; ++i) failed |= sorted[i] != i;
  clsort_mpi_context_destroy(context);
  MPI_Finalize();
  return failed;
}

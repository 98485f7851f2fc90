/* Sorts an array of structs by two of its fields: by group, and the heaviest first within each. */
#include <clsort/clsort.h>
#include <inttypes.h>
#include <stdio.h>

struct halo {
  double mass;
  int32_t group;
  int32_t id;
};

static clsort_status sort_halos(clsort_context* context, struct halo* halos, size_t count) {
  const clsort_key keys[] = {
      {.type = CLSORT_INT32, .offset = offsetof(struct halo, group)},
      {.type = CLSORT_FLOAT64, .offset = offsetof(struct halo, mass), .flags = CLSORT_DESCENDING}};
  const size_t item_size = sizeof *halos;
  const clsort_request request = {.size = sizeof request,
                                  .keys = keys,
                                  .key_count = 2,
                                  .item_sizes = &item_size,
                                  .array_count = 1};
  const clsort_host_array in_place = {.source = halos, .destination = halos};
  const clsort_host_data data = {.size = sizeof data, .count = count, .arrays = &in_place};
  return clsort_run(context, &request, &data);
}

int main() {
  struct halo halos[] = {{1.5, 2, 4}, {0.5, 1, 2}, {8.0, 2, 3}, {3.0, 1, 0}, {3.0, 1, 1}};
  const size_t count = sizeof halos / sizeof *halos;

  clsort_context* context = nullptr;
  clsort_status status = clsort_context_create(nullptr, &context);
  if (status == CLSORT_OK) status = sort_halos(context, halos, count);
  if (status != CLSORT_OK) fprintf(stderr, "%s\n", clsort_error_message());
  clsort_context_destroy(context);
  if (status != CLSORT_OK) return 1;

  for (size_t i = 0; i < count; ++i) {
    printf("group %" PRId32 ", mass %.1f\n", halos[i].group, halos[i].mass);
    if (halos[i].id != (int32_t)i) return 1;
  }
  return 0;
}

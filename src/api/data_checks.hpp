// Checks of one call's memory. Each throws an error that names the argument.
#pragma once

#include <clsort/clsort.h>

#include <cstdint>
#include <optional>

#include "plan/request.hpp"
#include "runtime/crew.hpp"

struct _cl_context;  // NOLINT(bugprone-reserved-identifier)

namespace clsort::api {

// The request was made from the data: its max_count is the data's count, and so on.
void check_host_data(const planning::Request& request, const clsort_host_data& data);

// The offsets, and a gather's indices. One core would read them more slowly than a GPU's bus does.
void check_host_positions(const planning::Request& request, const clsort_host_data& data,
                          runtime::Crew& crew);

// With a device count, the data's count is the largest. `scratch_size` is set if the caller brings
// the scratch.
void check_device_data(const planning::Request& request, const clsort_device_data& data,
                       _cl_context* opencl, std::optional<std::uint64_t> scratch_size);

}  // namespace clsort::api

// From a caller's clsort_request to one that the planner can trust.
#pragma once

#include <clsort/clsort.h>

#include "plan/request.hpp"

namespace clsort::api {

// The descriptor is whole; see read_descriptor. Throws an error that names the wrong field.
// `count_name` is what the caller knows max_count as.
planning::Request checked_request(const clsort_request& given, const char* count_name);

// The bytes of an offset, an index or a count: 4 or 8, with 0 for the default.
std::size_t number_size(std::size_t given, std::size_t by_default, const char* name);

// Refuses more things than CLSORT_MAX_COUNT, or than CLSORT_MAX_BYTES hold.
void check_count(const char* name, std::uint64_t count, std::uint64_t bytes_each);

}  // namespace clsort::api

// The entry points for host arrays.
#include <clsort/clsort.h>

#include <utility>

#include "api/boundary.hpp"
#include "api/data_checks.hpp"
#include "api/request_checks.hpp"
#include "run/host.hpp"
#include "run/outgrow.hpp"
#include "runtime/workspace.hpp"

using namespace clsort;
using namespace clsort::api;

namespace {

// Fills in what a plan is told in advance.
clsort_request with_sizes_of(clsort_request request, const clsort_host_data& data) {
  const auto set_flag = [&](std::uint32_t flag, const void* output) {
    request.flags = output != nullptr ? request.flags | flag : request.flags & ~flag;
  };
  set_flag(CLSORT_WITH_INDICES, data.indices);
  set_flag(CLSORT_WITH_INVERSE, data.inverse);
  set_flag(CLSORT_WITH_STARTS, data.starts);
  if (data.offsets == nullptr && data.segment_count > 0) refuse("offsets: it is NULL");
  request.max_count = data.count;
  request.max_segments =
      data.offsets != nullptr ? std::max<std::uint64_t>(data.segment_count, 1) : 0;
  return request;
}

}  // namespace

clsort_status clsort_run(clsort_context* context, const clsort_request* request,
                         const clsort_host_data* data) {
  return guarded([&] {
    runtime::Context& open = context_of(context);
    const clsort_host_data whole = read_descriptor(data, "data");
    const planning::Request checked =
        checked_request(with_sizes_of(read_descriptor(request, "request"), whole), "count");
    check_host_data(checked, whole);
    if (whole.offsets != nullptr || checked.operation == CLSORT_GATHER) {
      auto workspace = open.take_workspace();
      check_host_positions(checked, whole, workspace->staging().crew());
      open.give_back(std::move(workspace));
    }
    if (!run::run_if_it_fits(open, checked, whole)) run::run_in_parts(open, checked, whole);
  });
}

clsort_status clsort_sort(clsort_context* context, clsort_type type, void* keys, uint64_t count) {
  clsort_key key{};
  key.type = type;
  const size_t item_size = clsort_type_size(type);
  clsort_request request{};
  request.size = sizeof request;
  request.keys = &key;
  request.key_count = 1;
  request.item_sizes = &item_size;
  request.array_count = 1;
  const clsort_host_array array{keys, keys};
  clsort_host_data data{};
  data.size = sizeof data;
  data.count = count;
  data.arrays = &array;
  return clsort_run(context, &request, &data);
}

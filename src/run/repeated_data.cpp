#include "run/repeated_data.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "run/operands.hpp"

namespace clsort::run {
namespace {

using Data = clsort_device_data;

constexpr std::array single_buffers{&Data::device_count, &Data::offsets, &Data::indices,
                                    &Data::inverse,      &Data::starts,  &Data::queries,
                                    &Data::scratch};

// What holding the buffer keeps alive. Memory that the caller will want back counts as too much.
std::uint64_t weight_of(cl::Buffer buffer) {
  cl_mem whole = nullptr;
  buffer.getInfo(CL_MEM_ASSOCIATED_MEMOBJECT, &whole);
  if (whole != nullptr) buffer = cl::Buffer(whole, true);
  const bool borrowed = (buffer.getInfo<CL_MEM_FLAGS>() & CL_MEM_USE_HOST_PTR) != 0;
  return borrowed ? RepeatedData::most_held_bytes + 1 : buffer.getInfo<CL_MEM_SIZE>();
}

}  // namespace

bool RepeatedData::same_buffers(const Data& data) const {
  const auto same_array = [](const clsort_device_array& a, const clsort_device_array& b) {
    return same_place(a.source, b.source) && same_place(a.destination, b.destination);
  };
  const auto same = [&](auto field) { return same_place(data.*field, last_.*field); };
  return data.arrays != nullptr && std::ranges::all_of(single_buffers, same) &&
         std::equal(arrays_.begin(), arrays_.end(), data.arrays, same_array);
}

bool RepeatedData::covers(const Data& data) const {
  return !held_.empty() && data.count <= last_.count && data.segment_count <= last_.segment_count &&
         data.query_count <= last_.query_count &&
         data.device_count_size == last_.device_count_size && same_buffers(data);
}

void RepeatedData::note(const Data& data) {
  const bool again = same_buffers(data);
  last_ = data;
  std::copy_n(data.arrays, arrays_.size(), arrays_.begin());
  try {
    if (again) hold();
  } catch (const std::exception&) {
    let_go();  // the enqueue itself has succeeded
  }
}

void RepeatedData::hold() {
  std::vector<cl_mem> handles;
  handles.reserve(single_buffers.size() + 2 * arrays_.size());
  for (const clsort_device_array& array : arrays_) {
    handles.push_back(array.source.memory);
    if (array.destination.memory != handles.back()) handles.push_back(array.destination.memory);
  }
  for (const auto field : single_buffers) handles.push_back((last_.*field).memory);
  std::erase(handles, nullptr);

  std::uint64_t bytes = 0;
  for (cl_mem handle : handles) {
    bytes += weight_of(held_.emplace_back(handle, true));
    if (bytes > most_held_bytes) return let_go();
  }
}

}  // namespace clsort::run

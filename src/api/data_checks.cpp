#include "api/data_checks.hpp"

#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

#include "api/boundary.hpp"
#include "api/request_checks.hpp"
#include "run/operands.hpp"
#include "runtime/opencl.hpp"

namespace clsort::api {
namespace {

using planning::Request;
using run::Field;
using run::Operand;
using run::same_place;

// Bytes [begin, end) of host memory, or of one allocation on the device.
struct Region {
  std::uintptr_t allocation;
  std::uint64_t begin;
  std::uint64_t end;
  Operand operand;
};

// What is written may overlap nothing else.
void check_apart(std::vector<Region>& regions) {
  std::ranges::sort(regions, {}, [](const Region& r) { return std::tie(r.allocation, r.begin); });
  for (auto first = regions.begin(); first != regions.end(); ++first) {
    for (auto other = first + 1; other != regions.end() && other->allocation == first->allocation &&
                                 other->begin < first->end;
         ++other) {
      if (!first->operand.written && !other->operand.written) continue;
      refuse("{}: it overlaps {}", other->operand.name(), first->operand.name());
    }
  }
}

// The operands that take any memory, with an array that is worked on in place as one.
template <class Data>
std::vector<Operand> distinct_operands(const Request& request, const Data& data) {
  required(data.arrays, "arrays");
  if (run::is_search(request)) {
    check_count("query_count", data.query_count, request.item_sizes[0]);
  } else if (data.query_count != 0 || !same_place(data.queries, {})) {
    refuse("queries: only a search takes them");
  }
  std::vector<Operand> operands =
      run::operands_of(request, data.count, data.segment_count, data.query_count);
  std::erase_if(operands, [&](const Operand& operand) {
    if (operand.count == 0) return true;
    if (operand.field != Field::source || !run::moves_arrays(request)) return false;
    const auto& array = data.arrays[operand.array];
    return !same_place(array.source, {}) && same_place(array.source, array.destination);
  });
  return operands;
}

void check_offsets(const Request& request, const clsort_host_data& data, Range places) {
  const auto offset_at = [&](std::uint64_t i) {
    return run::number_at(data.offsets, request.offset_size, i);
  };
  std::uint64_t previous = places.begin > 0 ? offset_at(places.begin - 1) : 0;
  for (std::uint64_t i = places.begin; i < places.end; ++i) {
    const std::uint64_t offset = offset_at(i);
    if (offset > data.count) {
      refuse("offsets[{}]: {} lies past the count of {}", i, offset, data.count);
    }
    if (offset < previous) refuse("offsets[{}]: {} goes backwards from {}", i, offset, previous);
    previous = offset;
  }
}

void check_indices(const Request& request, const clsort_host_data& data, Range places) {
  for (std::uint64_t i = places.begin; i < places.end; ++i) {
    const std::uint64_t index = run::number_at(data.indices, request.index_size, i);
    if (index >= data.count) {
      refuse("indices[{}]: {} is not below the count of {}", i, index, data.count);
    }
  }
}

template <class Value>
Value property_of(cl_mem memory, cl_mem_info property, const Operand& operand) {
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some properties are handles
  const cl_int result = clGetMemObjectInfo(memory, property, sizeof value, &value, nullptr);
  if (result == CL_INVALID_MEM_OBJECT) refuse("{}: it is not a buffer", operand.name());
  runtime::check(result, "clGetMemObjectInfo");
  return value;
}

Region device_region(clsort_buffer buffer, const Operand& operand, cl_context opencl) {
  if (buffer.memory == nullptr) refuse("{}: no buffer given", operand.name());
  if (property_of<cl_context>(buffer.memory, CL_MEM_CONTEXT, operand) != opencl) {
    refuse("{}: the buffer belongs to another OpenCL context than the plan", operand.name());
  }
  if (buffer.offset % operand.alignment() != 0) {
    refuse("{}: its offset, {}, is no multiple of {}", operand.name(), buffer.offset,
           operand.alignment());
  }
  const auto size = property_of<std::size_t>(buffer.memory, CL_MEM_SIZE, operand);
  if (buffer.offset > size || operand.bytes() > size - buffer.offset) {
    refuse("{}: the buffer is too short: it has {} bytes, and {} are needed from offset {}",
           operand.name(), size, operand.bytes(), buffer.offset);
  }
  // Kernels also read what they write.
  const auto flags = property_of<cl_mem_flags>(buffer.memory, CL_MEM_FLAGS, operand);
  if ((flags & CL_MEM_WRITE_ONLY) != 0) refuse("{}: the buffer is write-only", operand.name());
  if ((flags & CL_MEM_READ_ONLY) != 0 && operand.written) {
    refuse("{}: the buffer is read-only", operand.name());
  }
  if (auto* parent = property_of<cl_mem>(buffer.memory, CL_MEM_ASSOCIATED_MEMOBJECT, operand)) {
    buffer = {parent,
              buffer.offset + property_of<std::size_t>(buffer.memory, CL_MEM_OFFSET, operand)};
  }
  return {reinterpret_cast<std::uintptr_t>(buffer.memory), buffer.offset,
          buffer.offset + operand.bytes(), operand};
}

void check_planned_for(bool planned, clsort_buffer buffer, const char* name, const char* field) {
  if (planned || buffer.memory == nullptr) return;
  refuse("{}: the plan was made without {}", name, field);
}

}  // namespace

void check_host_data(const Request& request, const clsort_host_data& data) {
  std::vector<Region> regions;
  for (const Operand& operand : distinct_operands(request, data)) {
    const auto begin = reinterpret_cast<std::uintptr_t>(run::place_of(data, operand));
    if (begin == 0) refuse("{}: it is NULL", operand.name());
    regions.push_back({0, begin, begin + operand.bytes(), operand});
  }
  check_apart(regions);
}

void check_host_positions(const Request& request, const clsort_host_data& data,
                          runtime::Crew& crew) {
  if (data.offsets != nullptr) {
    crew.share({0, data.segment_count + 1}, request.offset_size,
               [&](Range share) { check_offsets(request, data, share); });
  }
  if (request.operation == CLSORT_GATHER) {
    crew.share(run::extent_of(request, data), request.index_size,
               [&](Range share) { check_indices(request, data, share); });
  }
}

void check_device_data(const Request& request, const clsort_device_data& data, cl_context opencl,
                       std::optional<std::uint64_t> scratch_size) {
  if (data.count > request.max_count) {
    refuse("count: {} is above the plan's max_count of {}", data.count, request.max_count);
  }
  if (data.segment_count > request.max_segments) {
    refuse("segment_count: {} is above the plan's max_segments of {}", data.segment_count,
           request.max_segments);
  }
  check_planned_for(request.max_segments > 0, data.offsets, "offsets", "max_segments");
  check_planned_for(request.with_indices, data.indices, "indices", "CLSORT_WITH_INDICES");
  check_planned_for(request.with_inverse, data.inverse, "inverse", "CLSORT_WITH_INVERSE");
  check_planned_for(request.with_starts, data.starts, "starts", "CLSORT_WITH_STARTS");
  check_planned_for(scratch_size.has_value(), data.scratch, "scratch", "CLSORT_CALLER_SCRATCH");

  const std::vector<Operand> operands = distinct_operands(request, data);
  std::vector<Region> regions;
  regions.reserve(operands.size() + 2);
  for (const Operand& operand : operands) {
    regions.push_back(device_region(run::place_of(data, operand), operand, opencl));
  }
  if (data.device_count.memory != nullptr) {
    const Operand count{Field::device_count, 0, data.device_count_size, 1, false};
    regions.push_back(device_region(data.device_count, count, opencl));
  }
  if (scratch_size.value_or(0) > 0) {
    regions.push_back(
        device_region(data.scratch, {Field::scratch, 0, 1, *scratch_size, true}, opencl));
  }
  check_apart(regions);
}

}  // namespace clsort::api
